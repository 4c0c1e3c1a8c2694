CREATE TABLE forks (
    conversation INTEGER NOT NULL, parent INTEGER NOT NULL, last_utterance INTEGER NOT NULL,
    PRIMARY KEY (conversation, parent)
) WITHOUT ROWID;

CREATE TABLE scheduled_prompts (
    digest TEXT NOT NULL, conversation INTEGER NOT NULL, project TEXT NOT NULL, durable INTEGER NOT NULL,
    PRIMARY KEY (digest, conversation, project, durable)
) WITHOUT ROWID;
