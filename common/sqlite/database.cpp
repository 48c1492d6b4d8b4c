#include "common/sqlite/database.hpp"

#include <SQLiteCpp/Transaction.h>
#include <sqlite3.h>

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

ExitCode exit_code_for(int sqlite_code) {
  switch (sqlite_code) {
    // Even a reader must write the log's index, so a full or read-only disk shows on opening.
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_READONLY:
      return ExitCode::cannot_write;
    case SQLITE_BUSY:
      return ExitCode::failure;
    case SQLITE_NOMEM:
      return ExitCode::out_of_memory;
    default:
      return ExitCode::bad_input;
  }
}

}  // namespace

SQLite::Database open_database(const std::filesystem::path& path,
                               std::span<const std::string_view> migrations) {
  try {
    // Debian's SQLite would take a relative name that starts with "file:" for a URI.
    SQLite::Database database(std::filesystem::absolute(path).string(),
                              SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busy_timeout_ms);
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    if (schema_version(database) != migrations.size()) migrate(database, migrations);
    return database;
  } catch (const SQLite::Exception& error) {
    throw Error(exit_code_for(error.getErrorCode()), "{}: cannot open: {}", path.string(), error.what());
  }
}

}  // namespace pulsegrid
