CREATE TABLE changes (
    id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, turn INTEGER NOT NULL, step INTEGER NOT NULL,
    at REAL NOT NULL, root BLOB NOT NULL, path BLOB NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL,
    standing TEXT NOT NULL, committed TEXT NOT NULL, shared INTEGER NOT NULL
);
CREATE UNIQUE INDEX changes_by_step ON changes (step, path);
CREATE INDEX changes_by_conversation ON changes (conversation, step);

CREATE TABLE head_moves (
    step INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, turn INTEGER NOT NULL, root BLOB NOT NULL,
    old TEXT NOT NULL, new TEXT NOT NULL
);
CREATE INDEX head_moves_by_conversation ON head_moves (conversation, turn);

CREATE TABLE gaps (root BLOB PRIMARY KEY, at REAL NOT NULL, gaps TEXT NOT NULL) WITHOUT ROWID;
