-- Each time that the user said a sentence which outlives its conversation. It stands while its proposal is active.
CREATE TABLE standing (
    id INTEGER PRIMARY KEY, proposal INTEGER NOT NULL, project TEXT NOT NULL, conversation INTEGER NOT NULL,
    turn INTEGER NOT NULL, quote TEXT NOT NULL, at REAL NOT NULL, UNIQUE (project, conversation, turn, quote)
);
