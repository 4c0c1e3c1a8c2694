CREATE TABLE conversations (
    id INTEGER PRIMARY KEY, agent TEXT NOT NULL, key TEXT NOT NULL, project TEXT NOT NULL,
    transcript TEXT NOT NULL, started REAL NOT NULL, seen REAL NOT NULL, turn INTEGER NOT NULL DEFAULT 0,
    UNIQUE (agent, key)
);
CREATE INDEX conversations_by_seen ON conversations (seen);

CREATE TABLE utterances (
    id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, turn INTEGER NOT NULL, at REAL NOT NULL,
    voice TEXT NOT NULL, text TEXT NOT NULL
);
CREATE INDEX utterances_by_conversation ON utterances (conversation);

CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL, number INTEGER NOT NULL,
    turn INTEGER NOT NULL, call TEXT NOT NULL, tool TEXT NOT NULL, command TEXT NOT NULL, deeds TEXT NOT NULL,
    level INTEGER NOT NULL, hold INTEGER, carries INTEGER NOT NULL DEFAULT 0, started REAL NOT NULL,
    ended REAL, outcome TEXT NOT NULL DEFAULT 'unknown', looked INTEGER NOT NULL DEFAULT 0,
    output TEXT NOT NULL DEFAULT ''
);
CREATE INDEX steps_by_conversation ON steps (conversation);
CREATE INDEX steps_running ON steps (conversation, call) WHERE ended IS NULL;
CREATE INDEX steps_by_end ON steps (conversation, ended) WHERE deeds != '[]';

CREATE TABLE looks (
    conversation INTEGER NOT NULL, shows TEXT NOT NULL, name TEXT NOT NULL, scope TEXT NOT NULL,
    pattern TEXT NOT NULL, step INTEGER NOT NULL, kind TEXT NOT NULL, ref TEXT NOT NULL,
    PRIMARY KEY (conversation, shows, name, scope, pattern, step)
) WITHOUT ROWID;

CREATE TABLE marks (
    conversation INTEGER NOT NULL, kind TEXT NOT NULL, path TEXT NOT NULL, other TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (conversation, kind, path, other)
) WITHOUT ROWID;

CREATE TABLE findings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL, turn INTEGER NOT NULL, step INTEGER,
    at REAL NOT NULL, rule TEXT NOT NULL, level INTEGER NOT NULL, message TEXT NOT NULL,
    spoken INTEGER NOT NULL, hold INTEGER
);
CREATE INDEX findings_by_conversation ON findings (conversation, turn);

CREATE TABLE holds (
    id INTEGER PRIMARY KEY AUTOINCREMENT, revision INTEGER NOT NULL DEFAULT 1, state TEXT NOT NULL,
    project TEXT NOT NULL, conversation INTEGER NOT NULL, agent TEXT NOT NULL, shown TEXT NOT NULL,
    opened_at REAL NOT NULL, touched_at REAL NOT NULL, decided_at REAL, decided_by TEXT NOT NULL DEFAULT '',
    reason TEXT NOT NULL DEFAULT '', question TEXT NOT NULL DEFAULT '', asked_at REAL,
    for_conversation INTEGER NOT NULL DEFAULT 0, told INTEGER NOT NULL DEFAULT 1,
    ledger TEXT NOT NULL DEFAULT '', incident TEXT NOT NULL DEFAULT '', vote TEXT NOT NULL DEFAULT ''
);
CREATE INDEX holds_by_state ON holds (state, project);
CREATE INDEX holds_by_decision ON holds (decided_at);
CREATE INDEX holds_untold ON holds (conversation) WHERE told = 0;
CREATE INDEX holds_granting ON holds (conversation) WHERE for_conversation = 1;

CREATE TABLE attempts (hold INTEGER NOT NULL, at REAL NOT NULL, command TEXT NOT NULL);
CREATE INDEX attempts_by_hold ON attempts (hold);

CREATE TABLE waits (id INTEGER PRIMARY KEY, hold INTEGER NOT NULL, pid INTEGER NOT NULL, until REAL NOT NULL);

CREATE TABLE decisions (
    hold INTEGER NOT NULL, at REAL NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL, reason TEXT NOT NULL
);

CREATE TABLE projects (root TEXT NOT NULL, ledger TEXT NOT NULL, PRIMARY KEY (root, ledger)) WITHOUT ROWID;
