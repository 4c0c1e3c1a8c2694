-- Holds that wait pile up too, so a step finds those that concern it as it finds denials.
DROP TRIGGER precedents_follow_holds;
DROP TRIGGER precedents_follow_new_holds;
CREATE TRIGGER precedents_follow_holds AFTER UPDATE OF state, shown ON holds WHEN json_valid(new.shown) BEGIN
    DELETE FROM precedents WHERE hold = new.id AND new.state IN ('redeemed', 'proven', 'lapsed');
    INSERT OR IGNORE INTO precedents SELECT new.project, kind, name, new.id FROM (
        SELECT json_extract(target.value, '$.kind') AS kind, json_extract(target.value, '$.name') AS name
        FROM json_each(new.shown, '$.stakes') AS stake, json_each(stake.value, '$.targets') AS target
        UNION SELECT 'fingerprint', json_extract(value, '$.fingerprint') FROM json_each(new.shown, '$.stakes')
        UNION SELECT 'rule', json_extract(new.shown, '$.rule')
    ) WHERE new.state NOT IN ('redeemed', 'proven', 'lapsed');
END;
CREATE INDEX precedents_by_hold ON precedents (hold);
-- These two write a value over itself, so that the trigger above runs.
CREATE TRIGGER precedents_follow_new_holds AFTER INSERT ON holds BEGIN
    UPDATE holds SET shown = shown WHERE id = new.id;
END;
UPDATE holds SET shown = shown WHERE state IN ('open', 'released');

CREATE INDEX holds_by_touch ON holds (touched_at) WHERE state IN ('open', 'released');
CREATE INDEX holds_without_incident ON holds (id) WHERE state = 'open' AND incident = '' AND ledger != '';

-- `conversation` is the last to try the step, and hears of the decision. A release for the conversation goes to
-- the one that the reviewer was shown, which is kept here once another has joined.
ALTER TABLE holds ADD COLUMN opener INTEGER;
DROP INDEX holds_granting;
CREATE INDEX holds_granting ON holds (coalesce(opener, conversation)) WHERE for_conversation = 1;
