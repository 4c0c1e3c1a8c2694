CREATE TABLE readings (
    id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, turn INTEGER NOT NULL, request TEXT NOT NULL,
    subject TEXT NOT NULL, name TEXT NOT NULL, text TEXT NOT NULL, cost INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'open', evidence TEXT NOT NULL DEFAULT '', by_user INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX readings_by_turn ON readings (conversation, turn);
