ALTER TABLE conversations ADD COLUMN pruned REAL NOT NULL DEFAULT 0;
CREATE INDEX findings_by_step ON findings (step) WHERE step IS NOT NULL;
