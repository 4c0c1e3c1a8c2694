CREATE TABLE sends (
    id INTEGER PRIMARY KEY, project TEXT NOT NULL, destination TEXT NOT NULL, content TEXT NOT NULL,
    step INTEGER NOT NULL, at REAL NOT NULL, outcome TEXT NOT NULL DEFAULT 'unknown',
    history TEXT NOT NULL, sign TEXT NOT NULL, trace TEXT NOT NULL DEFAULT ''
);
CREATE INDEX sends_by_content ON sends (project, content);
CREATE INDEX sends_unsettled ON sends (project, at) WHERE outcome = 'unknown';

CREATE TABLE places (
    conversation INTEGER NOT NULL, name TEXT NOT NULL, source TEXT NOT NULL, PRIMARY KEY (conversation, name)
) WITHOUT ROWID;
