CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL, turn INTEGER NOT NULL, at REAL NOT NULL,
    rule TEXT NOT NULL, question TEXT NOT NULL, version INTEGER NOT NULL, subject TEXT NOT NULL, model TEXT NOT NULL,
    value TEXT NOT NULL, probabilities TEXT NOT NULL, weight REAL, threshold REAL NOT NULL, cause TEXT NOT NULL,
    built_in TEXT NOT NULL, step INTEGER, finding INTEGER, hold INTEGER
);
CREATE INDEX answers_by_question ON answers (question, version, model);

CREATE TABLE judge_status (
    id INTEGER PRIMARY KEY CHECK (id = 1), server TEXT NOT NULL, at REAL NOT NULL, cause TEXT NOT NULL,
    failures INTEGER NOT NULL, retry_at REAL NOT NULL, model TEXT NOT NULL
);

CREATE TABLE judge_texts (
    id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, fetched INTEGER NOT NULL, at REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX judge_texts_by_conversation ON judge_texts (conversation, fetched);
CREATE INDEX judge_texts_by_age ON judge_texts (at);
