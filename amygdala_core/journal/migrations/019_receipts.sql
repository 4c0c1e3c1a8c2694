CREATE TABLE receipts (
    conversation INTEGER NOT NULL, turn INTEGER NOT NULL, at REAL NOT NULL, lines TEXT NOT NULL,
    PRIMARY KEY (conversation, turn)
);

CREATE TABLE weakenings (
    conversation INTEGER NOT NULL, turn INTEGER NOT NULL, step INTEGER NOT NULL, file TEXT NOT NULL,
    what TEXT NOT NULL, PRIMARY KEY (conversation, turn, step, file, what)
) WITHOUT ROWID;
