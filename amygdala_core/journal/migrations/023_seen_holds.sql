-- Whether a person has had the hold before their eyes. Until then it waits longer.
ALTER TABLE holds ADD COLUMN seen INTEGER NOT NULL DEFAULT 0;
UPDATE holds SET seen = 1 WHERE state = 'released';
DROP INDEX holds_by_touch;
CREATE INDEX holds_by_touch ON holds (seen, touched_at) WHERE state IN ('open', 'released');
