-- Denials and refusals pile up for good, so a step finds those that concern it by target or by fingerprint.
CREATE TABLE precedents (
    project TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, hold INTEGER NOT NULL,
    PRIMARY KEY (project, kind, name, hold)
) WITHOUT ROWID;

CREATE TRIGGER precedents_follow_holds AFTER UPDATE OF state, shown ON holds
WHEN new.state IN ('denied', 'refused') AND json_valid(new.shown) BEGIN
    INSERT OR IGNORE INTO precedents
        SELECT new.project, json_extract(target.value, '$.kind'), json_extract(target.value, '$.name'), new.id
        FROM json_each(new.shown, '$.stakes') AS stake, json_each(stake.value, '$.targets') AS target;
    INSERT OR IGNORE INTO precedents
        SELECT new.project, 'fingerprint', json_extract(value, '$.fingerprint'), new.id
        FROM json_each(new.shown, '$.stakes');
END;
-- These two write a value over itself, so that the trigger above runs.
CREATE TRIGGER precedents_follow_new_holds AFTER INSERT ON holds WHEN new.state IN ('denied', 'refused') BEGIN
    UPDATE holds SET shown = shown WHERE id = new.id;
END;
UPDATE holds SET shown = shown WHERE state IN ('denied', 'refused');

CREATE INDEX findings_said ON findings (conversation, substr(message, 1, 32), turn) WHERE spoken;
CREATE INDEX utterances_by_turn ON utterances (conversation, turn) WHERE voice != 'reply';
