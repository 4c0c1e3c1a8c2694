CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY, rule TEXT NOT NULL, subject TEXT NOT NULL, hold INTEGER, finding INTEGER, step INTEGER,
    conversation INTEGER NOT NULL, at REAL NOT NULL, spoken INTEGER NOT NULL,
    pending INTEGER NOT NULL DEFAULT 1, looked REAL NOT NULL DEFAULT 0,
    outcome TEXT NOT NULL DEFAULT '', shown TEXT NOT NULL DEFAULT '',
    vote TEXT NOT NULL DEFAULT '', voter TEXT NOT NULL DEFAULT '', voted_at REAL,
    model_label TEXT NOT NULL DEFAULT '', model TEXT NOT NULL DEFAULT '', model_reason TEXT NOT NULL DEFAULT '',
    UNIQUE (subject, rule)
);
CREATE INDEX outcomes_pending ON outcomes (looked) WHERE pending;
CREATE INDEX outcomes_by_hold ON outcomes (hold) WHERE hold IS NOT NULL;
CREATE INDEX outcomes_by_step ON outcomes (step) WHERE step IS NOT NULL;
CREATE INDEX outcomes_by_rule ON outcomes (rule, spoken);
CREATE INDEX outcomes_tally ON outcomes (rule, vote, shown, model_label);

CREATE TABLE finding_outcomes (finding INTEGER PRIMARY KEY, outcome INTEGER);

CREATE TRIGGER outcomes_follow_holds AFTER UPDATE OF state, vote ON holds BEGIN
    UPDATE outcomes SET pending = 1, looked = 0, vote = new.vote WHERE hold = new.id;
END;
CREATE TRIGGER outcomes_follow_undo AFTER UPDATE OF undone_at ON copies WHEN new.undone_at IS NOT NULL BEGIN
    UPDATE outcomes SET pending = 1, looked = 0 WHERE step = new.step;
    UPDATE outcomes SET pending = 1, looked = 0 WHERE hold IN (SELECT hold FROM copy_holds WHERE copy = new.id);
END;

CREATE TABLE reader_requests (day INTEGER PRIMARY KEY, count INTEGER NOT NULL);
CREATE TABLE reader_rewordings (
    question TEXT NOT NULL, version INTEGER NOT NULL, newest INTEGER NOT NULL, PRIMARY KEY (question, version)
) WITHOUT ROWID;
