#pragma once

#include <array>
#include <string_view>

namespace pulsegrid::client {

/// The n-th entry takes the database from version n to n + 1. Add to the end, and never edit a released one.
inline constexpr std::array<std::string_view, 1> migrations{R"(
CREATE TABLE project (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  url TEXT NOT NULL UNIQUE,
  scheduler_url TEXT NOT NULL,
  name TEXT NOT NULL,
  host_cpid TEXT NOT NULL,
  host_id INTEGER NOT NULL,
  sequence_number INTEGER NOT NULL,
  share INTEGER NOT NULL,
  usage_s REAL NOT NULL,
  is_leaving INTEGER NOT NULL,
  quiet_until_unix_s REAL NOT NULL,
  message TEXT NOT NULL,
  tasks_succeeded INTEGER NOT NULL,
  tasks_failed INTEGER NOT NULL,
  compute_time_s REAL NOT NULL,
  recent_failures TEXT NOT NULL,  -- JSON, as is the next
  best TEXT NOT NULL
);
CREATE TABLE task (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id INTEGER NOT NULL REFERENCES project (id) DEFERRABLE INITIALLY DEFERRED,
  name TEXT NOT NULL,
  work_unit_name TEXT NOT NULL,
  gpu_type TEXT NOT NULL,
  deadline_unix_s INTEGER NOT NULL,
  operations REAL NOT NULL,
  arguments TEXT NOT NULL,  -- JSON arrays, as are the next two
  inputs TEXT NOT NULL,
  outputs TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('downloading', 'ready', 'running', 'uploading', 'reporting')),
  note TEXT NOT NULL,
  is_withdrawn INTEGER NOT NULL,
  fraction_done REAL NOT NULL,
  cpu_time_s REAL NOT NULL,
  checkpoint_cpu_time_s REAL NOT NULL,
  elapsed_time_s REAL NOT NULL,
  active_time_s REAL NOT NULL,
  final_state INTEGER NOT NULL,
  exit_status INTEGER NOT NULL,
  stderr_text TEXT NOT NULL,
  UNIQUE (project_id, name)
);
CREATE TABLE speed (
  processor TEXT PRIMARY KEY,
  flops REAL NOT NULL
);
)"};

}  // namespace pulsegrid::client
