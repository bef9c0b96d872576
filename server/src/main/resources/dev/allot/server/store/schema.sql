-- Times are milliseconds since the epoch. A `body` is JSON as StoredJson writes it.
-- This is SQLite's dialect, which Postgres translates.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The scheduler's state is the saved snapshot, plus the events after it.
CREATE TABLE events (
  seq INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  job INTEGER,
  -- Who asked for it; null for what the scheduler or an agent did.
  actor TEXT,
  type TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX events_by_job ON events (job, seq);

CREATE TABLE snapshot_parts (
  snapshot INTEGER NOT NULL,
  part INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  PRIMARY KEY (snapshot, part)
);

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY,
  state TEXT NOT NULL,
  queue TEXT NOT NULL,
  submitter TEXT NOT NULL,
  search_name TEXT NOT NULL,
  search_command TEXT NOT NULL,
  kind TEXT NOT NULL,
  task_count INTEGER NOT NULL,
  priority INTEGER NOT NULL,
  on_hold BOOLEAN NOT NULL,
  -- What a queue's administrator imposed, and the owner cannot undo.
  hold_imposed BOOLEAN NOT NULL DEFAULT FALSE,
  priority_ceiling INTEGER,
  gang BOOLEAN NOT NULL,
  submitted_at INTEGER NOT NULL,
  started_at INTEGER,
  ended_at INTEGER,
  cancelling BOOLEAN NOT NULL DEFAULT FALSE,
  cancel_cause TEXT,
  pending INTEGER NOT NULL,
  healthy INTEGER NOT NULL DEFAULT 0,
  running INTEGER NOT NULL DEFAULT 0,
  succeeded INTEGER NOT NULL DEFAULT 0,
  failed INTEGER NOT NULL DEFAULT 0,
  cancelled INTEGER NOT NULL DEFAULT 0,
  preempted INTEGER NOT NULL DEFAULT 0,
  exit_code INTEGER,
  detail TEXT,
  idempotency_key TEXT,
  receipt TEXT,
  body TEXT NOT NULL
);
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_by_end ON jobs (ended_at) WHERE ended_at IS NOT NULL;
CREATE UNIQUE INDEX jobs_by_key ON jobs (idempotency_key) WHERE idempotency_key IS NOT NULL;

-- Only for jobs that are unfinished or can be rerun, since an environment may hold secrets.
CREATE TABLE launches (
  job INTEGER PRIMARY KEY,
  volumes TEXT,
  -- Null for a job that cannot be rerun.
  spec TEXT,
  body TEXT NOT NULL
);

-- `seq` is that of the event that started the attempt.
CREATE TABLE attempts (
  job INTEGER NOT NULL,
  task INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  node TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  master_port INTEGER,
  -- Its assigned ports by name, as JSON.
  ports TEXT,
  stop_cause TEXT,
  ended_at INTEGER,
  outcome TEXT,
  sequel TEXT,
  exit_code INTEGER,
  detail TEXT,
  mean_cpu INTEGER,
  peak_cpu INTEGER,
  peak_memory INTEGER,
  PRIMARY KEY (job, task, attempt)
) WITHOUT ROWID;
CREATE INDEX attempts_by_start ON attempts (job, seq);

-- `job` and `queue` are the claimant's.
CREATE TABLE preemptions (
  plan INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  -- The claimant; an eviction by a node has none.
  job INTEGER,
  queue TEXT,
  result TEXT,
  settled_at INTEGER,
  body TEXT
);
CREATE INDEX preemptions_by_job ON preemptions (job);

CREATE TABLE victims (
  plan INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  job INTEGER NOT NULL,
  task INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  queue TEXT NOT NULL,
  reason TEXT NOT NULL,
  outcome TEXT,
  ended_at INTEGER,
  lost_millis INTEGER,
  body TEXT NOT NULL,
  PRIMARY KEY (plan, seq)
);
CREATE INDEX victims_by_attempt ON victims (job, task, attempt);

-- The starts and ends of attempts, summed by quarter of an hour. It is never pruned; see Usage.
CREATE TABLE usage_totals (
  quarter INTEGER NOT NULL,
  queue TEXT NOT NULL,
  submitter TEXT NOT NULL,
  revocable BOOLEAN NOT NULL,
  -- Of each task, as JSON.
  resources TEXT NOT NULL,
  -- Ends less starts, and the same for their times since the quarter began.
  net_ends INTEGER NOT NULL,
  net_millis INTEGER NOT NULL,
  preempted INTEGER NOT NULL,
  lost_millis INTEGER NOT NULL,
  PRIMARY KEY (quarter, queue, submitter, revocable, resources)
) WITHOUT ROWID;

CREATE TABLE nodes (
  name TEXT PRIMARY KEY,
  identity TEXT NOT NULL,
  address TEXT NOT NULL
);

-- What the scheduler does not know of a volume: its disk, and the step that it has reached.
CREATE TABLE volumes (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  queue TEXT NOT NULL,
  node TEXT,
  body TEXT NOT NULL
);

CREATE TABLE operations (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  type TEXT NOT NULL,
  volume TEXT NOT NULL,
  node TEXT NOT NULL,
  provider TEXT NOT NULL,
  state TEXT NOT NULL,
  message TEXT,
  ended_at INTEGER
);
CREATE INDEX operations_by_volume ON operations (volume);

-- A user's name is also the system account under which their jobs run.
CREATE TABLE users (name TEXT PRIMARY KEY, body TEXT NOT NULL);

-- Only a token's hash is kept.
CREATE TABLE issued_tokens (hash TEXT PRIMARY KEY, body TEXT NOT NULL);

CREATE TABLE volume_owners (volume TEXT PRIMARY KEY, owner TEXT NOT NULL);

-- Written and emptied to learn whether a full disk has room again.
CREATE TABLE probe (bytes BLOB NOT NULL);
