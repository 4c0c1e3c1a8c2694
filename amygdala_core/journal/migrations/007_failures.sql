CREATE TABLE failures (
    conversation INTEGER NOT NULL, call TEXT NOT NULL, error TEXT NOT NULL, turn INTEGER NOT NULL,
    count INTEGER NOT NULL, first INTEGER NOT NULL,
    PRIMARY KEY (conversation, call)
) WITHOUT ROWID;

CREATE TABLE known_skills (
    conversation INTEGER NOT NULL, name TEXT NOT NULL,
    PRIMARY KEY (conversation, name)
) WITHOUT ROWID;
