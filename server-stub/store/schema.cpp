#include "server-stub/store/schema.hpp"

#include <array>

namespace pulsegrid::server {
namespace {

// Every query that a client causes goes by an index, and the busiest indexes are partial: they hold only what
// is waiting or running, so they do not grow with the project's history. Times are Unix seconds.

constexpr std::string_view volunteer_tables = R"(
CREATE TABLE project (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  name TEXT NOT NULL,
  url TEXT NOT NULL,
  secret TEXT NOT NULL,  -- Behind upload tokens and the choice of spot checks.
  registration_open INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE accounts (
  id INTEGER PRIMARY KEY,
  email TEXT NOT NULL UNIQUE,  -- Private.
  name TEXT NOT NULL,
  key_salt TEXT NOT NULL,
  key_hash TEXT NOT NULL UNIQUE,
  created INTEGER NOT NULL,
  credit REAL NOT NULL DEFAULT 0,  -- In BOINC's unit: 200 for a day at 1 GFLOP/s.
  valid_tasks INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE hosts (
  id INTEGER PRIMARY KEY,
  account_id INTEGER NOT NULL REFERENCES accounts,
  cpid TEXT NOT NULL DEFAULT '',  -- Private.
  name TEXT NOT NULL DEFAULT '',  -- Private.
  sequence_number INTEGER NOT NULL DEFAULT 0,
  system TEXT NOT NULL DEFAULT '',
  memory_bytes INTEGER NOT NULL DEFAULT 0,
  disk_free_bytes INTEGER NOT NULL DEFAULT 0,
  created INTEGER NOT NULL,
  last_contact INTEGER NOT NULL DEFAULT 0,
  last_refusal TEXT NOT NULL DEFAULT '',  -- Why it got no work when it last asked.
  credit REAL NOT NULL DEFAULT 0,
  valid_tasks INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX hosts_by_cpid ON hosts (account_id, cpid);

-- A host's CPU, and its GPUs of each vendor, each with its own record.
CREATE TABLE devices (
  host_id INTEGER NOT NULL REFERENCES hosts,
  type TEXT NOT NULL,      -- CPU, NVIDIA, ATI, intel_gpu, or a client's own word
  count INTEGER NOT NULL,  -- Cores or cards; 0 once they are gone.
  name TEXT NOT NULL,
  opencl_version TEXT NOT NULL,
  driver_version TEXT NOT NULL,
  memory_bytes INTEGER NOT NULL,
  max_allocation_bytes INTEGER NOT NULL,
  flops REAL NOT NULL DEFAULT 0,            -- Measured on valid tasks; 0 before the first.
  quota INTEGER NOT NULL,                   -- What it has earned on top of the starting quota.
  strikes INTEGER NOT NULL DEFAULT 0,       -- Tasks wasted since strikes_since, less valid ones.
  strikes_since INTEGER NOT NULL DEFAULT 0,
  streak INTEGER NOT NULL DEFAULT 0,        -- Results in a row that another account confirmed.
  PRIMARY KEY (host_id, type)
) WITHOUT ROWID;

-- Which accounts have lately offered a vendor's GPU that could be given work.
CREATE TABLE vendor_activity (
  vendor TEXT NOT NULL,
  account_id INTEGER NOT NULL REFERENCES accounts,
  last_asked INTEGER NOT NULL,
  PRIMARY KEY (vendor, account_id)
) WITHOUT ROWID;

CREATE INDEX vendor_activity_by_time ON vendor_activity (last_asked);

CREATE TABLE bans (
  kind TEXT NOT NULL,     -- account, host or driver
  subject TEXT NOT NULL,  -- An id, or a driver's version.
  reason TEXT NOT NULL,
  PRIMARY KEY (kind, subject)
) WITHOUT ROWID;
)";

constexpr std::string_view work_tables = R"(
CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,  -- A hash of the contents, then the file's type.
  bytes INTEGER NOT NULL,
  md5 TEXT NOT NULL
);

-- A bank, or a slice of one, as hosts get it.
CREATE TABLE banks (
  file_id INTEGER PRIMARY KEY REFERENCES files,
  template_keys BLOB NOT NULL  -- See validation/template_index.hpp.
);

-- Series that are searched alike: with one bank, zap list and settings.
CREATE TABLE batches (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  state TEXT NOT NULL DEFAULT 'active',  -- active, paused or cancelled; a finished one stays active.
  priority INTEGER NOT NULL DEFAULT 0,   -- The highest goes first.
  search_key TEXT NOT NULL,              -- A hash of the templates, zap list and settings.
  bank_label TEXT NOT NULL,
  templates INTEGER NOT NULL,
  zap_list_id INTEGER REFERENCES files,
  settings TEXT NOT NULL,                -- As the app's flags.
  padding REAL NOT NULL,
  window_bins INTEGER NOT NULL,
  quorum INTEGER NOT NULL DEFAULT 2,
  spot_check REAL NOT NULL DEFAULT 1,    -- The share of a proven host's tasks that is replicated.
  lifetime_s INTEGER NOT NULL DEFAULT 604800,
  created INTEGER NOT NULL,
  series INTEGER NOT NULL DEFAULT 0,     -- Triggers keep these three.
  series_done INTEGER NOT NULL DEFAULT 0,
  bins_done REAL NOT NULL DEFAULT 0      -- The searched_bins of the finished series.
);

CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  batch_id INTEGER NOT NULL REFERENCES batches,
  file_id INTEGER NOT NULL REFERENCES files,
  label TEXT NOT NULL,  -- The submitted file's name, without its folder.
  source TEXT NOT NULL,
  start_mjd REAL NOT NULL,
  dispersion_measure REAL NOT NULL,
  sample_time_s REAL NOT NULL,
  duration_s REAL NOT NULL,         -- Without padding.
  padded_duration_s REAL NOT NULL,  -- A bin is 1 / this wide.
  first_bin INTEGER NOT NULL,
  searched_bins INTEGER NOT NULL,   -- Of the fundamental, from first_bin on.
  first_work_unit_id INTEGER NOT NULL,  -- It has one for each slice, with consecutive ids.
  slices INTEGER NOT NULL,
  UNIQUE (file_id, batch_id)
);

-- The work units of a batch that need much the same of a host, so that one test of fit serves them all.
CREATE TABLE queues (
  id INTEGER PRIMARY KEY,
  batch_id INTEGER NOT NULL REFERENCES batches,
  size_class TEXT NOT NULL,
  operations REAL NOT NULL,  -- Each need is that of the most demanding work unit.
  host_memory_bytes INTEGER NOT NULL,
  device_memory_bytes INTEGER NOT NULL,
  device_allocation_bytes INTEGER NOT NULL,
  disk_bytes INTEGER NOT NULL,
  tasks_wanted INTEGER NOT NULL DEFAULT 0,  -- Triggers keep it.
  UNIQUE (batch_id, size_class)
);
CREATE INDEX queues_waiting ON queues (batch_id) WHERE tasks_wanted > 0;

-- Several series with the whole bank, or one series with a slice of it.
CREATE TABLE work_units (
  id INTEGER PRIMARY KEY,
  batch_id INTEGER NOT NULL,
  queue_id INTEGER NOT NULL REFERENCES queues,
  first_series_id INTEGER NOT NULL,  -- Its series have consecutive ids.
  series_count INTEGER NOT NULL,
  bank_id INTEGER NOT NULL REFERENCES banks,
  operations REAL NOT NULL,
  -- Open: queued, running or awaiting (a second opinion). Closed: done, failed (set aside) or cancelled.
  state TEXT NOT NULL DEFAULT 'queued',
  tasks_wanted INTEGER NOT NULL,            -- A task has no row until it is sent.
  tasks_sent INTEGER NOT NULL DEFAULT 0,
  first_counted INTEGER NOT NULL DEFAULT 0, -- Tasks with lower numbers came before the admin's last retry.
  -- Who has a copy already, so that the scheduler can step over all that a host may not confirm at once.
  held_vendor TEXT NOT NULL DEFAULT '',
  held_account INTEGER NOT NULL DEFAULT 0,
  held_since INTEGER NOT NULL DEFAULT 0,
  accepted_task_id INTEGER,
  problem TEXT NOT NULL DEFAULT ''          -- Why it was set aside.
);
CREATE INDEX work_units_waiting ON work_units (queue_id, held_vendor, held_account) WHERE tasks_wanted > 0;
CREATE INDEX work_units_held ON work_units (held_since) WHERE tasks_wanted > 0 AND held_vendor != '';
CREATE INDEX work_units_failed ON work_units (batch_id) WHERE state = 'failed';

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY,
  work_unit_id INTEGER NOT NULL REFERENCES work_units,
  number INTEGER NOT NULL,
  name TEXT GENERATED ALWAYS AS ('wu' || work_unit_id || '_' || number),  -- Not indexed: see store/names.hpp.
  account_id INTEGER NOT NULL,
  host_id INTEGER NOT NULL,
  resource TEXT NOT NULL,                 -- A devices.type; the next two are as they were when it was sent.
  device_name TEXT NOT NULL,
  driver_version TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'running',  -- docs/server-reference.md lists them.
  is_trusted INTEGER NOT NULL DEFAULT 0,  -- Sent to a proven host, and not picked for a spot check.
  times_sent INTEGER NOT NULL DEFAULT 1,
  sent INTEGER NOT NULL,
  deadline INTEGER NOT NULL,
  ended INTEGER,
  elapsed_time_s REAL,
  credit REAL NOT NULL DEFAULT 0,
  problem TEXT NOT NULL DEFAULT '',
  UNIQUE (work_unit_id, number)
);
CREATE INDEX tasks_live_by_host ON tasks (host_id, state, resource, sent)
  WHERE state = 'running' OR state = 'returned';
CREATE INDEX tasks_running_by_deadline ON tasks (deadline) WHERE state = 'running';
)";

constexpr std::string_view result_tables = R"(
-- Uploads are rows, not files, so that one sync makes them durable along with the state that refers to them.
-- Once a work unit is done, only invalid results and the accepted result of a slice are kept here.
CREATE TABLE outputs (
  task_id INTEGER NOT NULL REFERENCES tasks,
  position INTEGER NOT NULL,  -- Among the work unit's series, from 0.
  contents TEXT NOT NULL,
  UNIQUE (task_id, position)
);

-- The best rows of the slices that are done so far.
CREATE TABLE partial_results (
  series_id INTEGER PRIMARY KEY REFERENCES series,
  slices_done INTEGER NOT NULL,
  merged_rows BLOB NOT NULL
);

-- A finished series' validated result file, with its slices merged.
CREATE TABLE results (
  series_id INTEGER PRIMARY KEY REFERENCES series,
  batch_id INTEGER NOT NULL,
  best_score REAL NOT NULL,  -- 0 without candidates.
  finished INTEGER NOT NULL,
  contents TEXT NOT NULL
);
CREATE INDEX results_by_score ON results (batch_id, best_score DESC);

CREATE TABLE failure_groups (
  id INTEGER PRIMARY KEY,
  resource TEXT NOT NULL,
  driver_version TEXT NOT NULL,
  signature TEXT NOT NULL,  -- From views::failure_signature.
  failures INTEGER NOT NULL,
  recovered INTEGER NOT NULL,  -- Those of them after which the wrapper still finished the task.
  last_task_id INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  UNIQUE (resource, driver_version, signature)
);
CREATE INDEX failure_groups_by_time ON failure_groups (last_seen);

-- A task that lately failed, was invalid, or crashed and recovered. tasks has its host, GPU and problem.
CREATE TABLE failures (
  task_id INTEGER PRIMARY KEY REFERENCES tasks,
  group_id INTEGER NOT NULL REFERENCES failure_groups,
  time INTEGER NOT NULL,
  log TEXT NOT NULL  -- Private: the end of standard error, as it came.
);
CREATE INDEX failures_by_time ON failures (time);
)";

/// Totals that would take too long to count.
constexpr std::string_view counter_tables = R"(
CREATE TABLE batch_progress (
  batch_id INTEGER NOT NULL,
  state TEXT NOT NULL,  -- A work_units.state
  work_units INTEGER NOT NULL,
  operations REAL NOT NULL,
  PRIMARY KEY (batch_id, state)
) WITHOUT ROWID;

CREATE TABLE task_counts (state TEXT PRIMARY KEY, tasks INTEGER NOT NULL) WITHOUT ROWID;

-- What was validated in each minute of the last week.
CREATE TABLE throughput (
  minute INTEGER NOT NULL,  -- Unix seconds / 60
  batch_id INTEGER NOT NULL,
  tasks INTEGER NOT NULL,
  work_units INTEGER NOT NULL,
  operations REAL NOT NULL,  -- Of those work units, each counted once.
  PRIMARY KEY (minute, batch_id)
) WITHOUT ROWID;

CREATE TRIGGER work_unit_added AFTER INSERT ON work_units BEGIN
  INSERT INTO batch_progress VALUES (new.batch_id, new.state, 1, new.operations)
    ON CONFLICT DO UPDATE SET work_units = work_units + 1, operations = operations + new.operations;
  UPDATE queues SET tasks_wanted = tasks_wanted + new.tasks_wanted WHERE id = new.queue_id;
END;
CREATE TRIGGER work_unit_moved AFTER UPDATE OF state ON work_units WHEN new.state != old.state BEGIN
  UPDATE batch_progress
    SET work_units = work_units - 1, operations = iif(work_units = 1, 0, operations - old.operations)
    WHERE batch_id = old.batch_id AND state = old.state;
  INSERT INTO batch_progress VALUES (new.batch_id, new.state, 1, new.operations)
    ON CONFLICT DO UPDATE SET work_units = work_units + 1, operations = operations + new.operations;
END;
CREATE TRIGGER work_unit_wants AFTER UPDATE OF tasks_wanted ON work_units
  WHEN new.tasks_wanted != old.tasks_wanted BEGIN
  UPDATE queues SET tasks_wanted = tasks_wanted + new.tasks_wanted - old.tasks_wanted WHERE id = new.queue_id;
END;

CREATE TRIGGER task_added AFTER INSERT ON tasks BEGIN
  INSERT INTO task_counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET tasks = tasks + 1;
END;
CREATE TRIGGER task_moved AFTER UPDATE OF state ON tasks WHEN new.state != old.state BEGIN
  UPDATE task_counts SET tasks = tasks - 1 WHERE state = old.state;
  INSERT INTO task_counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET tasks = tasks + 1;
END;

CREATE TRIGGER series_added AFTER INSERT ON series BEGIN
  UPDATE batches SET series = series + 1 WHERE id = new.batch_id;
END;
CREATE TRIGGER series_finished AFTER INSERT ON results BEGIN
  UPDATE batches SET series_done = series_done + 1,
    bins_done = bins_done + (SELECT searched_bins FROM series WHERE id = new.series_id)
    WHERE id = new.batch_id;
END;
)";

constexpr std::array steps{volunteer_tables, work_tables, result_tables, counter_tables};

}  // namespace

std::span<const std::string_view> schema_steps() { return steps; }

}  // namespace pulsegrid::server
