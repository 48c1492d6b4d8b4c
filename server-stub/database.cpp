#include "server-stub/database.hpp"

#include "common/sqlite/database.hpp"
#include "server-stub/schema.hpp"

namespace pulsegrid::server {

Database::Database(const std::filesystem::path& path) : connection_(open_database(path, schema_steps())) {}

SQLite::Statement& Database::prepared(const std::string& sql) {
  return statements_.try_emplace(sql, connection_, sql).first->second;
}

}  // namespace pulsegrid::server
