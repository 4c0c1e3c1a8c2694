-- Each button that was sent to a phone, by the hash of its secret.
CREATE TABLE buttons (
    digest TEXT PRIMARY KEY, hold INTEGER NOT NULL, revision INTEGER NOT NULL, answer TEXT NOT NULL,
    expires REAL NOT NULL
) WITHOUT ROWID;
