CREATE TABLE proposals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, rule TEXT NOT NULL, loosens INTEGER NOT NULL, state TEXT NOT NULL,
    title TEXT NOT NULL, cause TEXT NOT NULL, diff TEXT NOT NULL, rehearsal TEXT NOT NULL, author TEXT NOT NULL,
    created_at REAL NOT NULL, expires_at REAL, version INTEGER NOT NULL DEFAULT 0,
    decided_by TEXT NOT NULL DEFAULT '', decided_at REAL
);
CREATE INDEX proposals_by_state ON proposals (state);

CREATE TABLE rule_versions (
    version INTEGER PRIMARY KEY AUTOINCREMENT, proposal INTEGER NOT NULL, state TEXT NOT NULL, who TEXT NOT NULL,
    at REAL NOT NULL
);

CREATE TABLE lessons (name TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE stake_traits (
    fingerprint TEXT PRIMARY KEY, bypass TEXT NOT NULL, destination TEXT NOT NULL, barred TEXT NOT NULL
) WITHOUT ROWID;
