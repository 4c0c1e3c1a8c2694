-- The team that this journal reports to: one row, or none. Without one, the triggers below do nothing.
CREATE TABLE team (role TEXT NOT NULL);
-- What tells this journal from others that report under the same role.
CREATE TABLE origin (id TEXT NOT NULL);
INSERT INTO origin VALUES (lower(hex(randomblob(8))));

-- What has changed since it was last sent. A row is written in the transaction of its change.
CREATE TABLE outbox (
    kind TEXT NOT NULL, id INTEGER NOT NULL, version INTEGER NOT NULL, PRIMARY KEY (kind, id)
) WITHOUT ROWID;
-- Each hold's case as the team was first shown it. A decision counts only if it was made on this text.
CREATE TABLE shared_holds (hold INTEGER PRIMARY KEY, shown TEXT NOT NULL);
-- Ledgers are files that anyone may write, so their changes are found by comparing.
CREATE TABLE shared_incidents (
    ledger TEXT NOT NULL, id TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (ledger, id)
) WITHOUT ROWID;
-- The team's decisions that have been dealt with. A database that is restored from a backup gives an id out again.
CREATE TABLE heard (id INTEGER NOT NULL, at REAL NOT NULL, PRIMARY KEY (id, at)) WITHOUT ROWID;

-- An insert into this view marks a change.
CREATE VIEW changed (kind, id) AS SELECT kind, id FROM outbox;
CREATE TRIGGER changed_goes_out INSTEAD OF INSERT ON changed WHEN EXISTS (SELECT 1 FROM team) BEGIN
    INSERT INTO outbox VALUES (new.kind, new.id, 1) ON CONFLICT (kind, id) DO UPDATE SET version = version + 1;
END;

-- A new hold is updated at once, for its precedents.
CREATE TRIGGER hold_changed AFTER UPDATE ON holds BEGIN
    INSERT INTO changed VALUES ('hold', new.id), ('conversation', new.conversation);
END;
CREATE TRIGGER hold_tried AFTER INSERT ON attempts BEGIN
    INSERT INTO changed VALUES ('hold', new.hold);
END;
CREATE TRIGGER wait_began AFTER INSERT ON waits BEGIN
    INSERT INTO changed VALUES ('hold', new.hold);
END;
CREATE TRIGGER wait_ended AFTER DELETE ON waits BEGIN
    INSERT INTO changed VALUES ('hold', old.hold);
END;
CREATE TRIGGER step_began AFTER INSERT ON steps BEGIN
    INSERT INTO changed VALUES ('conversation', new.conversation);
END;
CREATE TRIGGER step_ended AFTER UPDATE OF ended ON steps BEGIN
    INSERT INTO changed VALUES ('conversation', new.conversation);
END;
CREATE TRIGGER words_said AFTER INSERT ON utterances BEGIN
    INSERT INTO changed VALUES ('conversation', new.conversation);
END;
CREATE TRIGGER turn_ended AFTER INSERT ON endings BEGIN
    INSERT INTO changed VALUES ('conversation', new.conversation);
END;
CREATE TRIGGER receipt_made AFTER INSERT ON receipts BEGIN
    INSERT INTO changed VALUES ('conversation', new.conversation);
END;
CREATE TRIGGER dialog_opened AFTER INSERT ON dialogs BEGIN
    INSERT INTO changed VALUES ('conversation', new.conversation);
END;
CREATE TRIGGER held_step_began AFTER INSERT ON steps WHEN new.hold IS NOT NULL BEGIN
    INSERT INTO changed VALUES ('hold', new.hold);
END;
