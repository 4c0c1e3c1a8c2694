CREATE TABLE copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT, folder TEXT NOT NULL, project TEXT NOT NULL, step INTEGER,
    command TEXT NOT NULL, deeds TEXT NOT NULL, at REAL NOT NULL, size INTEGER NOT NULL, names TEXT NOT NULL,
    count INTEGER NOT NULL, partial INTEGER NOT NULL, settled INTEGER NOT NULL DEFAULT 0,
    undone_at REAL, undone_by TEXT NOT NULL DEFAULT ''
);
CREATE INDEX copies_by_step ON copies (step);
CREATE INDEX copies_on_disk ON copies (id) WHERE folder != '';

CREATE TABLE copy_holds (hold INTEGER PRIMARY KEY, copy INTEGER NOT NULL);
CREATE INDEX copy_holds_by_copy ON copy_holds (copy);

CREATE TABLE restored (path TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
