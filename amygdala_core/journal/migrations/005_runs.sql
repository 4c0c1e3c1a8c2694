CREATE TABLE runs (
    id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, kind TEXT NOT NULL, step INTEGER NOT NULL,
    setting TEXT NOT NULL, runner TEXT NOT NULL, scope TEXT NOT NULL, passed INTEGER, failed INTEGER,
    skipped INTEGER, ok INTEGER, failing TEXT NOT NULL, partial INTEGER NOT NULL
);
CREATE INDEX runs_by_conversation ON runs (conversation, kind);

CREATE TABLE contacts (
    project TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (project, kind, name)
) WITHOUT ROWID;
