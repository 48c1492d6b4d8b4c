#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "common/folder_lock.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid::server {

using Id = std::int64_t;
using UnixTime = std::int64_t;

inline constexpr UnixTime hour_s = 3600;
inline constexpr UnixTime day_s = 24 * hour_s;

/// A vector of plain structs or numbers is stored as a BLOB of its bytes.
template <typename T>
concept Blob = std::is_same_v<T, std::vector<typename T::value_type>>;

/// The answer to a query, which stays open for as long as this lives.
class Rows {
 public:
  explicit Rows(SQLite::Statement& statement) : statement_(statement) {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows() { statement_.tryReset(); }

  /// Reads the next row, if there is one. NULL reads as zero or as empty.
  template <typename... Columns>
  bool next(Columns&... columns) {
    if (!statement_.executeStep()) return false;
    [[maybe_unused]] int index = 0;
    (read(statement_.getColumn(index++), columns), ...);
    return true;
  }

 private:
  template <typename T>
  static void read(const SQLite::Column& column, T& value) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(column.getInt64());
    } else if constexpr (std::is_floating_point_v<T>) {
      value = column.getDouble();
    } else if constexpr (Blob<T>) {
      value.resize(static_cast<std::size_t>(column.getBytes()) / sizeof value[0]);
      if (!value.empty()) std::memcpy(value.data(), column.getBlob(), value.size() * sizeof value[0]);
    } else {
      value = column.getString();
    }
  }

  SQLite::Statement& statement_;
};

/// One thread's connection to a project's database, which other processes may have open too. Statements are
/// prepared once, so a query must end before the same SQL runs again.
class Database {
 public:
  /// Brings the tables up to date.
  explicit Database(const std::filesystem::path& path);

  template <typename... Values>
  Rows query(std::string_view sql, const Values&... values) {
    auto& statement = prepared(sql);
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, values), ...);
    return Rows(statement);
  }

  /// The first column of the first row; zero or empty if there is none.
  template <typename T, typename... Values>
  T value(std::string_view sql, const Values&... values) {
    T first{};
    query(sql, values...).next(first);
    return first;
  }

  /// The first column of every row.
  template <typename T, typename... Values>
  std::vector<T> column(std::string_view sql, const Values&... values) {
    auto rows = query(sql, values...);
    std::vector<T> all;
    for (T value{}; rows.next(value);) all.push_back(value);
    return all;
  }

  template <typename... Values>
  void run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
  }

  /// Returns the new row's id.
  template <typename... Values>
  Id insert(std::string_view sql, const Values&... values) {
    run(sql, values...);
    return connection_.getLastInsertRowid();
  }

  /// Takes the write lock at once: a reader that later turns writer could fail without waiting.
  [[nodiscard]] SQLite::Transaction begin_writing();

  /// Runs one statement in a transaction of its own.
  template <typename... Values>
  void commit(std::string_view sql, const Values&... values) {
    auto transaction = begin_writing();
    run(sql, values...);
    transaction.commit();
  }

  /// Changes nothing, but makes the open transaction write to the disk.
  void touch();

  /// Makes several queries see one moment, and holds up no writer.
  [[nodiscard]] SQLite::Transaction begin_reading() { return SQLite::Transaction(connection_); }

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the standard's name.
  };

  SQLite::Statement& prepared(std::string_view sql);

  template <typename T>
  static void bind(SQLite::Statement& statement, int index, const T& value) {
    if constexpr (std::is_unsigned_v<T>) {
      constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
      statement.bind(index, static_cast<std::int64_t>(std::min<std::uint64_t>(value, largest)));
    } else if constexpr (Blob<T>) {
      const void* const bytes = value.empty() ? static_cast<const void*>("") : value.data();  // Null is NULL.
      statement.bind(index, bytes, static_cast<int>(value.size() * sizeof value[0]));
    } else {
      statement.bind(index, value);
    }
  }

  SQLite::Database connection_;
  FolderLock turnstile_;
  std::unordered_map<std::string, SQLite::Statement, TextHash, std::equal_to<>> statements_;
};

/// Does a long job in transactions of about 20 ms, between which a running server gets its turn.
template <typename Items, typename Action>
void write_in_turns(Database& database, const Items& items, const Action& action) {
  for (auto item = items.begin(); item != items.end();) {
    auto transaction = database.begin_writing();
    const Stopwatch turn;
    do {
      action(*item++);
    } while (item != items.end() && turn.elapsed_s() < 0.02);
    transaction.commit();
  }
}

}  // namespace pulsegrid::server
