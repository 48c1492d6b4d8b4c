#include "server-stub/store/database.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <memory>

#include "common/sqlite/database.hpp"
#include "server-stub/store/schema.hpp"

namespace pulsegrid::server {

Database::Database(const std::filesystem::path& path)
    : connection_(open_database(path, schema_steps())),
      turnstile_(::open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC)) {}

SQLite::Transaction Database::begin_writing() {
  // SQLite's writers poll for the lock, so a busy one would starve the others. One that waits in the
  // turnstile keeps the busy one from beginning again.
  TEMP_FAILURE_RETRY(::flock(turnstile_.get(), LOCK_EX));
  const auto leave = [](const FileDescriptor* turnstile) { ::flock(turnstile->get(), LOCK_UN); };
  const std::unique_ptr<const FileDescriptor, decltype(leave)> turn(&turnstile_);
  return SQLite::Transaction(connection_, SQLite::TransactionBehavior::IMMEDIATE);
}

SQLite::Statement& Database::prepared(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  const std::string text(sql);
  return statements_.try_emplace(text, connection_, text).first->second;
}

}  // namespace pulsegrid::server
