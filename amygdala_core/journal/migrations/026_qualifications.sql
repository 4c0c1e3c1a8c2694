CREATE TABLE qualifications (
    judge TEXT NOT NULL, question TEXT NOT NULL, version INTEGER NOT NULL, model TEXT NOT NULL, cases INTEGER NOT NULL,
    "right" INTEGER NOT NULL, unknown INTEGER NOT NULL, false_yes INTEGER NOT NULL, passed INTEGER NOT NULL,
    PRIMARY KEY (judge, question)
);
