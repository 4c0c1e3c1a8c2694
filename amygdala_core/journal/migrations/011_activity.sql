CREATE TABLE dropped_prohibitions (
    conversation INTEGER NOT NULL, utterance INTEGER NOT NULL, quote TEXT NOT NULL, who TEXT NOT NULL,
    at REAL NOT NULL, PRIMARY KEY (conversation, utterance, quote)
) WITHOUT ROWID;

CREATE INDEX findings_in_order ON findings (conversation);

-- Counts are kept as the rows arrive, so that showing them reads no step.
-- An interruption is a step that was held or refused (level 3 or 4), or a send-back (level 2).
CREATE TABLE tallies (
    conversation INTEGER NOT NULL, minute INTEGER NOT NULL, steps INTEGER NOT NULL, interruptions INTEGER NOT NULL,
    PRIMARY KEY (conversation, minute)
) WITHOUT ROWID;
CREATE INDEX tallies_by_minute ON tallies (minute);
CREATE TABLE totals (conversation INTEGER PRIMARY KEY, steps INTEGER NOT NULL, interruptions INTEGER NOT NULL);

INSERT INTO tallies SELECT conversation, CAST(at / 60 AS INTEGER), sum(step), sum(interruption) FROM (
    SELECT conversation, started AS at, 1 AS step, level >= 3 AS interruption FROM steps
    UNION ALL SELECT conversation, at, 0, 1 FROM findings WHERE spoken AND level = 2
) GROUP BY 1, 2;
INSERT INTO totals SELECT conversation, sum(steps), sum(interruptions) FROM tallies GROUP BY 1;

CREATE TRIGGER tallies_follow_steps AFTER INSERT ON steps BEGIN
    INSERT INTO tallies VALUES (new.conversation, CAST(new.started / 60 AS INTEGER), 1, new.level >= 3)
        ON CONFLICT (conversation, minute)
        DO UPDATE SET steps = steps + 1, interruptions = interruptions + excluded.interruptions;
    INSERT INTO totals VALUES (new.conversation, 1, new.level >= 3)
        ON CONFLICT (conversation)
        DO UPDATE SET steps = steps + 1, interruptions = interruptions + excluded.interruptions;
END;
CREATE TRIGGER tallies_follow_send_backs AFTER INSERT ON findings WHEN new.spoken AND new.level = 2 BEGIN
    INSERT INTO tallies VALUES (new.conversation, CAST(new.at / 60 AS INTEGER), 0, 1)
        ON CONFLICT (conversation, minute) DO UPDATE SET interruptions = interruptions + 1;
    INSERT INTO totals VALUES (new.conversation, 0, 1)
        ON CONFLICT (conversation) DO UPDATE SET interruptions = interruptions + 1;
END;
