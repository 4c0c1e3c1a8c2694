CREATE TABLE done_runs (
    project TEXT NOT NULL, name TEXT NOT NULL, step INTEGER NOT NULL, conversation INTEGER NOT NULL, at REAL NOT NULL,
    sight TEXT NOT NULL, final INTEGER NOT NULL, alone INTEGER NOT NULL, result TEXT NOT NULL,
    PRIMARY KEY (project, name, step)
) WITHOUT ROWID;
CREATE INDEX done_runs_by_conversation ON done_runs (conversation);

CREATE TABLE done_checks (
    conversation INTEGER NOT NULL, project TEXT NOT NULL, checks TEXT NOT NULL, PRIMARY KEY (conversation, project)
) WITHOUT ROWID;

CREATE INDEX changes_by_path ON changes (path, conversation);
