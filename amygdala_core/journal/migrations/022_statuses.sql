-- The last end of a turn. A step or a prompt with a higher id has begun another.
CREATE TABLE endings (
    conversation INTEGER PRIMARY KEY, at REAL NOT NULL, step INTEGER NOT NULL, utterance INTEGER NOT NULL,
    question TEXT NOT NULL, doubts TEXT NOT NULL
);
-- Of an older conversation, only its last reply's claims and its last receipt tell.
INSERT INTO endings SELECT conversation, at,
    (SELECT coalesce(max(id), 0) FROM steps WHERE conversation = u.conversation AND started <= u.at), id, '',
    (SELECT json_group_array(json(doubt)) FROM (
        SELECT line.value AS doubt FROM receipts r, json_each(iif(json_valid(r.lines), r.lines, '[]')) line
        WHERE r.conversation = u.conversation AND r.turn = u.turn AND json_extract(line.value, '$.off')
        AND json_extract(line.value, '$.topic') NOT IN ('loss', 'weakened', 'claim')
        UNION ALL SELECT json_object('topic', 'claim', 'state', 'bad', 'text', '"' || quote || '", but ' || why)
        FROM claims WHERE conversation = u.conversation AND at = u.at AND support = 'contradicted'
    ))
FROM utterances u WHERE id IN (SELECT max(id) FROM utterances WHERE voice = 'reply' GROUP BY conversation);

-- The last permission prompt that the agent opened, and the step that it is about.
CREATE TABLE dialogs (conversation INTEGER PRIMARY KEY, step INTEGER NOT NULL);

ALTER TABLE failures ADD COLUMN step INTEGER NOT NULL DEFAULT 0;
