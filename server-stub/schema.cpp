#include "server-stub/schema.hpp"

#include <array>

namespace pulsegrid::server {
namespace {

// Every query that a client causes goes by an index, and the busiest indexes are partial: they hold only what
// is waiting or running, so they do not grow with the project's history. Times are Unix seconds.
constexpr std::string_view first_tables = R"(
CREATE TABLE project (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  name TEXT NOT NULL,
  url TEXT NOT NULL,
  upload_secret TEXT NOT NULL
);

CREATE TABLE accounts (
  id INTEGER PRIMARY KEY,
  email TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  key_salt TEXT NOT NULL,
  key_hash TEXT NOT NULL UNIQUE,
  created INTEGER NOT NULL
);

CREATE TABLE hosts (
  id INTEGER PRIMARY KEY,
  account_id INTEGER NOT NULL REFERENCES accounts,
  cpid TEXT NOT NULL DEFAULT '',
  sequence_number INTEGER NOT NULL DEFAULT 0,
  name TEXT NOT NULL DEFAULT '',
  system TEXT NOT NULL DEFAULT '',
  cpu_model TEXT NOT NULL DEFAULT '',
  cpu_count INTEGER NOT NULL DEFAULT 0,
  memory_bytes INTEGER NOT NULL DEFAULT 0,
  disk_free_bytes INTEGER NOT NULL DEFAULT 0,
  last_contact INTEGER NOT NULL DEFAULT 0,
  last_refusal TEXT NOT NULL DEFAULT ''
);
CREATE INDEX hosts_by_cpid ON hosts (account_id, cpid);

CREATE TABLE devices (
  host_id INTEGER NOT NULL REFERENCES hosts,
  position INTEGER NOT NULL,
  type TEXT NOT NULL,
  count INTEGER NOT NULL,
  name TEXT NOT NULL,
  opencl_version TEXT NOT NULL,
  driver_version TEXT NOT NULL,
  extensions TEXT NOT NULL,
  memory_bytes INTEGER NOT NULL,
  max_allocation_bytes INTEGER NOT NULL,
  compute_units INTEGER NOT NULL,
  PRIMARY KEY (host_id, position)
) WITHOUT ROWID;

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,  -- A hash of the contents, then the file's type.
  bytes INTEGER NOT NULL,
  md5 TEXT NOT NULL
);

-- One search: a bank, a zap list and settings.
CREATE TABLE batches (
  id INTEGER PRIMARY KEY,
  bank_id INTEGER NOT NULL REFERENCES files,
  zap_list_id INTEGER REFERENCES files,
  settings TEXT NOT NULL,
  bank_label TEXT NOT NULL,
  created INTEGER NOT NULL
);

-- The work units of a batch that need the same of a host, so that one test of fit serves them all.
CREATE TABLE queues (
  id INTEGER PRIMARY KEY,
  batch_id INTEGER NOT NULL REFERENCES batches,
  operations REAL NOT NULL,
  host_memory_bytes INTEGER NOT NULL,
  device_memory_bytes INTEGER NOT NULL,
  device_allocation_bytes INTEGER NOT NULL,
  disk_bytes INTEGER NOT NULL,
  UNIQUE (batch_id, operations, host_memory_bytes, device_memory_bytes, device_allocation_bytes, disk_bytes)
);

CREATE TABLE work_units (
  id INTEGER PRIMARY KEY,
  queue_id INTEGER NOT NULL REFERENCES queues,
  series_id INTEGER NOT NULL REFERENCES files,
  series_label TEXT NOT NULL,
  quorum INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'open',  -- open, done or failed
  tasks_wanted INTEGER NOT NULL,       -- A task has no row until it is sent.
  accepted_task_id INTEGER REFERENCES tasks,
  problem TEXT NOT NULL DEFAULT ''
);
CREATE INDEX work_units_waiting ON work_units (queue_id) WHERE tasks_wanted > 0;
CREATE INDEX work_units_by_series ON work_units (series_id);

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  work_unit_id INTEGER NOT NULL REFERENCES work_units,
  account_id INTEGER NOT NULL REFERENCES accounts,
  host_id INTEGER NOT NULL REFERENCES hosts,
  resource TEXT NOT NULL,                 -- CPU, or a type of GPU
  state TEXT NOT NULL DEFAULT 'running',  -- docs/server.md lists them.
  times_sent INTEGER NOT NULL DEFAULT 1,
  sent INTEGER NOT NULL,
  deadline INTEGER NOT NULL,
  ended INTEGER,
  cpu_time_s REAL,
  elapsed_time_s REAL,
  problem TEXT NOT NULL DEFAULT ''
);
CREATE INDEX tasks_by_work_unit ON tasks (work_unit_id);
CREATE INDEX tasks_running_by_host ON tasks (host_id) WHERE state = 'running';
CREATE INDEX tasks_running_by_deadline ON tasks (deadline) WHERE state = 'running';
CREATE INDEX tasks_failed_by_time ON tasks (ended) WHERE state = 'failed';

-- Results are rows, not files, so that one sync makes them durable along with the state that refers to them.
-- They and the logs stand apart to keep the rows of tasks small.
CREATE TABLE outputs (
  task_id INTEGER PRIMARY KEY REFERENCES tasks,
  contents TEXT NOT NULL
);
CREATE TABLE failure_logs (
  task_id INTEGER PRIMARY KEY REFERENCES tasks,
  contents TEXT NOT NULL
);
)";

constexpr std::array steps{first_tables};

}  // namespace

std::span<const std::string_view> schema_steps() { return steps; }

}  // namespace pulsegrid::server
