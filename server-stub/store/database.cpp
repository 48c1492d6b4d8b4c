#include "server-stub/store/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <mutex>
#include <thread>

#include "common/sqlite/database.hpp"
#include "server-stub/store/schema.hpp"

namespace pulsegrid::server {
namespace {

SQLite::Database open_for_one_thread(const std::filesystem::path& path) {
  // Each of these spares a mutex on every call. They must come before the first connection.
  static std::once_flag configured;
  std::call_once(configured, [] {
    sqlite3_config(SQLITE_CONFIG_MULTITHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  });
  return open_database(path, schema_steps());
}

}  // namespace

Database::Database(const std::filesystem::path& path)
    : connection_(open_for_one_thread(path)), turnstile_(std::filesystem::absolute(path).parent_path()) {
  // Triggers journal each statement, which must not cost a file. The cache is at most 32 MiB.
  connection_.exec("PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32768");
  connection_.exec("PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 67108864");
  // Debian's default would write zeros over each upload that is discarded.
  connection_.exec("PRAGMA secure_delete = OFF");
  // SQLite's own handler sleeps for up to 100 ms at a time.
  const auto wait = [](void* /*context*/, int tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return static_cast<int>(tries < 30'000);
  };
  sqlite3_busy_handler(connection_.getHandle(), wait, nullptr);
}

SQLite::Transaction Database::begin_writing() {
  // SQLite's writers poll for the lock, so a busy one would starve the others. One that waits in the
  // turnstile keeps the busy one from beginning again.
  const std::scoped_lock turn(turnstile_);
  return SQLite::Transaction(connection_, SQLite::TransactionBehavior::IMMEDIATE);
}

// SQLite skips the write of a row that stays as it is, but not that of its header.
void Database::touch() {
  connection_.exec(fmt::format("PRAGMA user_version = {}", value<int>("PRAGMA user_version")));
}

SQLite::Statement& Database::prepared(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  const std::string text(sql);
  return statements_.try_emplace(text, connection_, text).first->second;
}

}  // namespace pulsegrid::server
