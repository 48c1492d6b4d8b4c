#include "common/sqlite/database.hpp"

#include <SQLiteCpp/Transaction.h>

#include <string>

#include "common/error.hpp"

namespace pulsegrid {
namespace {

constexpr int busy_timeout_ms = 30'000;

std::size_t schema_version(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getUInt();
}

void migrate(SQLite::Database& database, std::span<const std::string_view> migrations) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  const auto version = schema_version(database);  // Another process may have got there first.
  if (version > migrations.size()) {
    throw Error(ExitCode::bad_input,
                "{}: written by a later Pulsegrid: its schema is version {}, and ours is {}",
                database.getFilename(), version, migrations.size());
  }
  for (const auto sql : migrations.subspan(version)) database.exec(std::string(sql));
  database.exec(fmt::format("PRAGMA user_version = {}", migrations.size()));
  transaction.commit();
}

}  // namespace

SQLite::Database open_database(const std::filesystem::path& path,
                               std::span<const std::string_view> migrations) {
  try {
    SQLite::Database database(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms);
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    if (schema_version(database) != migrations.size()) migrate(database, migrations);
    return database;
  } catch (const SQLite::Exception& error) {
    throw Error(ExitCode::bad_input, "{}: cannot open: {}", path.string(), error.what());
  }
}

}  // namespace pulsegrid
