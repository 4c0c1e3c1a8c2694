CREATE TABLE claims (
    id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL, turn INTEGER NOT NULL, at REAL NOT NULL,
    kind TEXT NOT NULL, subject TEXT NOT NULL, quote TEXT NOT NULL, support TEXT NOT NULL, why TEXT NOT NULL,
    fate TEXT NOT NULL, incident TEXT NOT NULL DEFAULT ''
);
CREATE INDEX claims_by_conversation ON claims (conversation);
CREATE INDEX claims_raised ON claims (conversation) WHERE fate != '';

CREATE TABLE traces (step INTEGER PRIMARY KEY, tags TEXT NOT NULL);
CREATE TRIGGER traces_follow_steps AFTER DELETE ON steps BEGIN DELETE FROM traces WHERE step = old.id; END;
