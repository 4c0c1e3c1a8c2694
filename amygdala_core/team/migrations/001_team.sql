-- The three names in braces are this team's group roles. Records are JSON kept as text, so that their bytes never change.
-- Rights are given by column: what a member may not write is filled in here.

CREATE TABLE members (
    name text PRIMARY KEY, role name NOT NULL UNIQUE,
    kind text NOT NULL CHECK (kind IN ('machine', 'reviewer', 'gate')),
    invited_at timestamptz NOT NULL DEFAULT now(), revoked_at timestamptz
);

-- The member who logged in. SET ROLE does not change it.
CREATE FUNCTION me() RETURNS text LANGUAGE sql STABLE SECURITY DEFINER SET search_path = amygdala, pg_temp
AS $$ SELECT name FROM members WHERE role = session_user AND revoked_at IS NULL $$;

CREATE DOMAIN label AS text CHECK (octet_length(VALUE) <= 1000);
CREATE DOMAIN document AS text CHECK (octet_length(VALUE) <= 1000000);

-- In the three shared tables:
--   id       is unique in the team.
--   origin   tells journals apart: containers that use one URL each have a hold-1.
--   project  is the repository's remote.
--   changed  is the last transaction to write the row. A reader keeps pg_snapshot_xmin(pg_current_snapshot()) from
--            before one read, and asks for `changed >=` it in the next. A counter would miss a late commit.
--   decided  is the id of the last decision or triage, and `applied` of the last that the machine has dealt with.
CREATE TABLE holds (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, member text NOT NULL DEFAULT me() REFERENCES members,
    origin label NOT NULL, local_id label NOT NULL, project label NOT NULL, opened_at float8 NOT NULL,
    shown document NOT NULL,  -- what a reviewer decides on. Nobody has the right to change it.
    revision integer NOT NULL DEFAULT 1 CHECK (revision BETWEEN 1 AND 1000000),
    state text NOT NULL DEFAULT 'open'  -- the machine's report, which no machine reads back: it releases nothing
        CHECK (state IN ('open', 'released', 'redeemed', 'proven', 'denied', 'refused', 'lapsed')),
    progress document NOT NULL,  -- the rest of that report: attempts, evidence, the wait
    decided bigint NOT NULL DEFAULT 0, applied bigint NOT NULL DEFAULT 0,
    changed xid8 NOT NULL, changed_at timestamptz NOT NULL,
    UNIQUE (member, origin, local_id)
);
CREATE INDEX holds_by_change ON holds (changed);
CREATE INDEX holds_by_time ON holds (changed_at);
CREATE INDEX holds_open ON holds (project) WHERE state IN ('open', 'released');
CREATE INDEX holds_pending ON holds (member, origin) WHERE decided > applied;

CREATE TABLE incidents (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, member text NOT NULL DEFAULT me() REFERENCES members,
    origin label NOT NULL, ledger label NOT NULL, local_id label NOT NULL, project label NOT NULL,
    severity text NOT NULL CHECK (severity IN ('low', 'medium', 'high', 'critical')),
    status text NOT NULL
        CHECK (status IN ('open', 'acknowledged', 'mitigating', 'escalated', 'resolved', 'accepted', 'cancelled')),
    record document NOT NULL,
    decided bigint NOT NULL DEFAULT 0, applied bigint NOT NULL DEFAULT 0,
    changed xid8 NOT NULL, changed_at timestamptz NOT NULL,
    UNIQUE (member, origin, ledger, local_id)
);
CREATE INDEX incidents_by_change ON incidents (changed);
CREATE INDEX incidents_by_time ON incidents (changed_at);
CREATE INDEX incidents_unresolved ON incidents (project) WHERE status NOT IN ('resolved', 'accepted', 'cancelled');
CREATE INDEX incidents_pending ON incidents (member, origin) WHERE decided > applied;

CREATE TABLE conversations (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, member text NOT NULL DEFAULT me() REFERENCES members,
    origin label NOT NULL, local_id label NOT NULL, project label NOT NULL, seen float8 NOT NULL,
    record document NOT NULL,  -- its state and receipt
    changed xid8 NOT NULL, changed_at timestamptz NOT NULL,
    UNIQUE (member, origin, local_id)
);
CREATE INDEX conversations_by_change ON conversations (changed);
CREATE INDEX conversations_by_seen ON conversations (seen);

-- What reviewers do about a hold. Rows are only ever added.
CREATE TABLE decisions (
    id bigint PRIMARY KEY, hold bigint NOT NULL REFERENCES holds ON DELETE CASCADE,
    revision integer NOT NULL,  -- of the hold, as the reviewer saw it in `inbox`
    what text NOT NULL CHECK (what IN ('release', 'deny', 'ask', 'comment', 'vote')),
    reason document NOT NULL DEFAULT '', for_conversation boolean NOT NULL DEFAULT false,
    member text NOT NULL,  -- whose hold it is
    digest text NOT NULL,  -- SHA-256 of `shown`. A machine obeys only if that is what it sent.
    reviewer text NOT NULL DEFAULT me(), role name NOT NULL DEFAULT session_user,
    at float8 NOT NULL DEFAULT extract(epoch FROM now())
);
CREATE INDEX decisions_by_hold ON decisions (hold, id);
CREATE UNIQUE INDEX decisions_first_wins ON decisions (hold, revision) WHERE what IN ('release', 'deny');

-- What reviewers do about an incident: a new status, a note or both. It counts even if the machine never returns.
CREATE TABLE triage (
    id bigint PRIMARY KEY, incident bigint NOT NULL REFERENCES incidents ON DELETE CASCADE,
    status text CHECK (status IN ('acknowledged', 'mitigating', 'escalated', 'resolved', 'accepted', 'cancelled')),
    note document NOT NULL DEFAULT '', member text NOT NULL,
    reviewer text NOT NULL DEFAULT me(), role name NOT NULL DEFAULT session_user,
    at float8 NOT NULL DEFAULT extract(epoch FROM now())
);
CREATE INDEX triage_by_incident ON triage (incident, id);
CREATE SEQUENCE decision_ids;

-- An open app renews its seat. One that is killed stops counting at `until`.
CREATE TABLE presence (
    reviewer text NOT NULL DEFAULT me(), seat label NOT NULL, until timestamptz NOT NULL,
    touched_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (reviewer, seat)
);

-- Holds and incidents as they stand once their machines have caught up. Only reviewers may read these views.
-- `reviewer` is null unless a decision of the team is behind the state, whatever a machine says in `progress`.
-- A hold lapses here when it would have on its machine at the latest, since that may be gone.
CREATE VIEW inbox AS
SELECT h.id, h.member, h.origin, h.local_id, h.project, h.opened_at, h.shown, h.progress, h.changed, h.changed_at,
    h.state AS reported, coalesce(d.pending, false) AS pending,
    CASE WHEN d.pending THEN d.revision + 1 ELSE h.revision END AS revision,
    CASE WHEN s.overdue THEN 'lapsed' ELSE s.state END AS state, s.overdue,
    d.reviewer, d.role, d.reason, d.for_conversation, d.at AS decided_at
FROM holds h LEFT JOIN LATERAL (
    SELECT * FROM (
        SELECT *, id > h.applied AND revision >= h.revision AS pending,
            CASE what WHEN 'release' THEN 'released' ELSE 'denied' END AS state
        FROM decisions WHERE hold = h.id AND what IN ('release', 'deny') ORDER BY id DESC LIMIT 1
    ) newest
    WHERE pending OR (state, revision + 1) = (h.state, h.revision)
        OR (state, h.state, revision + 2) = ('released', 'redeemed', h.revision)
) d ON true, LATERAL (
    SELECT state, (state = 'open' AND h.changed_at < now() - interval '14 days')
        OR (state = 'released' AND h.changed_at < now() - interval '1 day') AS overdue
    FROM (SELECT CASE WHEN d.pending THEN d.state ELSE h.state END AS state) latest
) s;

CREATE VIEW incident_inbox AS
SELECT i.id, i.member, i.origin, i.ledger, i.local_id, i.project, i.severity, i.record, i.changed, i.changed_at,
    i.status AS reported, i.applied, coalesce(t.status, i.status) AS status
FROM incidents i LEFT JOIN LATERAL (
    SELECT status FROM triage WHERE incident = i.id AND id > i.applied AND status IS NOT NULL ORDER BY id DESC LIMIT 1
) t ON true;

-- All that a gate may read of other members. The barrier keeps a caller's function from seeing the rows left out.
CREATE VIEW unresolved_critical WITH (security_barrier) AS
SELECT * FROM incident_inbox WHERE severity = 'critical'
    AND reported NOT IN ('resolved', 'accepted', 'cancelled') AND status NOT IN ('resolved', 'accepted', 'cancelled');

-- Any role may listen or notify on any channel, so a notice carries nothing and only means "look".
--   amygdala_inbox     a shared row has changed
--   amygdala_presence  a seat has changed
--   a member's role    there is a decision or triage for that member
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql SET search_path = amygdala, pg_temp AS $$
BEGIN
    new.changed := pg_current_xact_id();
    new.changed_at := now();
    NOTIFY amygdala_inbox;
    RETURN new;
END $$;
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON holds FOR EACH ROW EXECUTE FUNCTION stamp();
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON incidents FOR EACH ROW EXECUTE FUNCTION stamp();
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON conversations FOR EACH ROW EXECUTE FUNCTION stamp();

CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NOTIFY amygdala_presence; RETURN NULL; END $$;
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON presence FOR EACH ROW EXECUTE FUNCTION announce();

-- The id is drawn under the lock, so one hold's decisions commit in the order of their ids.
-- The codes AM404 and AM409 mark messages that are meant for the reviewer.
CREATE FUNCTION decide() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = amygdala, pg_temp AS $$
DECLARE
    seen inbox;
BEGIN
    PERFORM FROM holds WHERE id = new.hold FOR UPDATE;
    SELECT * INTO seen FROM inbox WHERE id = new.hold;
    IF NOT FOUND THEN
        RAISE 'the team has no such hold' USING ERRCODE = 'AM404';
    END IF;
    IF new.what IN ('release', 'deny', 'ask') AND (seen.revision <> new.revision OR NOT (
        seen.state = 'open' OR (new.what, seen.state) IN (('release', 'denied'), ('deny', 'released'))
    )) THEN
        RAISE '% on % %', seen.local_id, seen.member, CASE seen.state
            WHEN 'open' THEN 'has changed since you saw it'
            WHEN 'lapsed' THEN 'has lapsed'
            ELSE 'is already ' || seen.state || coalesce(' by ' || seen.reviewer, '')
        END USING ERRCODE = 'AM409';
    END IF;
    new.id := nextval('decision_ids');
    new.member := seen.member;
    new.digest := encode(sha256(convert_to(seen.shown, 'UTF8')), 'hex');
    UPDATE holds SET decided = new.id WHERE id = new.hold;
    PERFORM pg_notify(role, '') FROM members WHERE name = new.member;
    RETURN new;
END $$;
CREATE TRIGGER decide BEFORE INSERT ON decisions FOR EACH ROW EXECUTE FUNCTION decide();

CREATE FUNCTION triage() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = amygdala, pg_temp AS $$
DECLARE
    seen incident_inbox;
BEGIN
    PERFORM FROM incidents WHERE id = new.incident FOR UPDATE;
    SELECT * INTO seen FROM incident_inbox WHERE id = new.incident;
    IF NOT FOUND THEN
        RAISE 'the team has no such incident' USING ERRCODE = 'AM404';
    END IF;
    IF new.status IS NOT NULL AND seen.status IN ('resolved', 'accepted', 'cancelled') THEN
        RAISE '% on % is already %', seen.local_id, seen.member, seen.status USING ERRCODE = 'AM409';
    END IF;
    new.id := nextval('decision_ids');
    new.member := seen.member;
    UPDATE incidents SET decided = new.id WHERE id = new.incident;
    PERFORM pg_notify(role, '') FROM members WHERE name = new.member;
    RETURN new;
END $$;
CREATE TRIGGER triage BEFORE INSERT ON triage FOR EACH ROW EXECUTE FUNCTION triage();

-- Every member is in the machines' group. A reviewer is in the reviewers' too, and a gate in the gates'.
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA amygdala FROM PUBLIC;
GRANT USAGE ON SCHEMA amygdala TO {machines};
GRANT EXECUTE ON FUNCTION me TO {machines};
GRANT SELECT ON team, members, holds, incidents, conversations, decisions, triage, presence TO {machines};
GRANT INSERT (origin, local_id, project, opened_at, shown, revision, state, progress, applied),
    UPDATE (revision, state, progress, applied) ON holds TO {machines};
GRANT INSERT (origin, ledger, local_id, project, severity, status, record, applied),
    UPDATE (project, severity, status, record, applied) ON incidents TO {machines};
GRANT INSERT (origin, local_id, project, seen, record), UPDATE (project, seen, record) ON conversations TO {machines};

GRANT SELECT ON unresolved_critical TO {gates}, {reviewers};
GRANT SELECT ON inbox, incident_inbox TO {reviewers};
GRANT INSERT (hold, revision, what, reason, for_conversation) ON decisions TO {reviewers};
GRANT INSERT (incident, status, note) ON triage TO {reviewers};
GRANT INSERT (seat, until, touched_at), UPDATE (until, touched_at), DELETE ON presence TO {reviewers};

ALTER TABLE members ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON members FOR SELECT TO {machines} USING (role = session_user);
CREATE POLICY review ON members FOR SELECT TO {reviewers} USING (true);

ALTER TABLE holds ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON holds TO {machines} USING (member = (SELECT me()));
CREATE POLICY review ON holds FOR SELECT TO {reviewers} USING (true);

ALTER TABLE incidents ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON incidents TO {machines} USING (member = (SELECT me()));
CREATE POLICY review ON incidents FOR SELECT TO {reviewers} USING (true);

ALTER TABLE conversations ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON conversations TO {machines} USING (member = (SELECT me()));
CREATE POLICY review ON conversations FOR SELECT TO {reviewers} USING (true);

ALTER TABLE decisions ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON decisions FOR SELECT TO {machines} USING (member = (SELECT me()));
CREATE POLICY review ON decisions TO {reviewers} USING (true) WITH CHECK (reviewer = (SELECT me()));

ALTER TABLE triage ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON triage FOR SELECT TO {machines} USING (member = (SELECT me()));
CREATE POLICY review ON triage TO {reviewers} USING (true) WITH CHECK (reviewer = (SELECT me()));

ALTER TABLE presence ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone ON presence FOR SELECT TO {machines} USING (true);
CREATE POLICY own ON presence TO {reviewers} USING (reviewer = (SELECT me()));
