#pragma once

#include <SQLiteCpp/Database.h>
#include <fmt/core.h>

#include <ctime>

#include "embedded/survey_sql.hpp"
#include "tests/chain/chain_fixture.hpp"

namespace pulsegrid {

/// A new project, which `fill` turns into the survey of survey.sql.
class SurveyFixture : public ChainFixture {
 protected:
  void SetUp() override {
    succeed({"pulsegrid-server", "init", "project", "--url", "http://127.0.0.1:0/", "--name", "Sky Survey"});
  }

  /// 24 hosts and 400 series: all 40 of "pilot" are done, 120 of 340 in "galactic-plane", and none of 20.
  void fill() {
    change(
        fmt::format("CREATE TEMP TABLE size AS SELECT {} AS now, 24 AS hosts, 400 AS series, 160 AS done, 10 "
                    "AS result_rows; {}",
                    now, embedded::survey_sql));
  }

  void change(const std::string& sql) {
    SQLite::Database(scratch / "project/project.db", SQLite::OPEN_READWRITE, 60'000).exec(sql);
  }

  std::int64_t now = std::time(nullptr) / 60 * 60;
};

}  // namespace pulsegrid
