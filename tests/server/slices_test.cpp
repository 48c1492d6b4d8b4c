// The real programs' inputs and results, through `submit` and the validator.

#include "common/search/bank_file.hpp"
#include "common/search/result_compare.hpp"
#include "common/text.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

class RealApp : public ProjectTest {
 protected:
  CapturedRun run(std::string_view command) {
    const auto words = split_words(command);
    return test::run(scratch.path(), {words.begin(), words.end()});
  }

  void succeed(std::string_view command) {
    const auto ended = run(command);
    ASSERT_TRUE(ended.status.succeeded()) << command << "\n" << ended.errors;
  }

  /// Runs every task as a client would, and reports the last first.
  void compute_all() {
    auto ann = join("ann");
    ann.request.host.cpu_count = 16;
    const auto reply = call(ann, 32);
    for (auto i = reply.tasks.size(); i-- > 0;) {
      for (const auto& input : reply.work_units[i].inputs) {
        scratch.write(input.open_name, read_file(project.input_path(input.file_name), 1 << 24));
      }
      succeed("pulsegrid-app --backend cpu --threads 1 " + reply.work_units[i].command_line);
      deliver(ann, reply.tasks[i].name, scratch.read("result0.cand"));
    }
  }

  /// The last series' result on the server.
  std::vector<ResultRow> stored_rows() {
    EXPECT_EQ(ask("SELECT problem FROM tasks WHERE state != 'valid'"), "");
    return parse_result(ask("SELECT contents FROM results ORDER BY series_id DESC LIMIT 1"), "the server's")
        .rows;
  }

  std::vector<ResultRow> apps_own_rows(const std::string& flags) {
    succeed("pulsegrid-app --backend cpu -o whole.cand " + flags);
    return read_result(scratch / "whole.cand").rows;
  }
};

TEST_F(RealApp, SlicesMergeIntoExactlyTheUnslicedResult) {
  // The bright pulsar's scores saturate, so that sigma and the number of harmonics decide.
  for (const int power : {30, 20'000}) {
    succeed(
        fmt::format("pulsegrid simulate p.binary --samples 65536 --power {} --bank b --templates 12", power));
    auto orbits = read_bank(scratch / "b");
    // Orbits with no radius tie exactly, and those of one a hair's breadth apart tie to six digits.
    for (std::size_t i = 0; i < 12; ++i) {
      auto twin = orbits[2 * i % 12];
      twin.radius_lt_s = std::nextafter(twin.radius_lt_s, 1.0F);
      orbits.push_back(twin);
      orbits.push_back({static_cast<float>(900 + i * 37 % 12), 0, 0});
    }
    write_bank(scratch / "b", orbits);
    succeed("pulsegrid-server submit project --bank b --quorum 1 -A 1 --task-minutes 3e-6 p.binary");
    ASSERT_GE(database.value<int>("SELECT min(slices) FROM series"), 6);
    compute_all();
    const auto rows = apps_own_rows("-i p.binary -t b -A 1");
    EXPECT_EQ(format_result({.rows = stored_rows()}), format_result({.rows = rows}));
    EXPECT_THAT(rows, SizeIs(max_result_rows));
    EXPECT_EQ(rows[0].score == max_score, power > 1000);
    std::ranges::reverse(orbits);
    write_bank(scratch / "b", orbits);
    EXPECT_NE(apps_own_rows("-i p.binary -t b -A 1"), rows) << "no tie was tested";
  }
}

TEST_F(RealApp, PrestoAndSigprocSeriesAreTakenDirectly) {
  succeed("pulsegrid simulate p.tim --samples 65536 --bank b --templates 3");
  const auto tim = scratch.read("p.tim");
  scratch.write("q.dat", tim.substr(tim.size() - 65536 * sizeof(float)));
  scratch.write("q.inf",
                " Object being observed                  =  Q\n"
                " Number of bins in the time series      =  65536\n"
                " Width of each time series bin (sec)    =  0.0005\n"
                " Dispersion measure (cm-3 pc)           =  12.5\n");
  scratch.write("z", "low, high\r\n59.9, 60.1\r\n");
  succeed("pulsegrid-server submit project --bank b --zap z --quorum 1 -A 1 --bundle 1 p.tim q.dat");
  EXPECT_EQ(ask("SELECT format('%s %s %g %g', label, source, dispersion_measure, duration_s) FROM series "
                "WHERE id = 2"),
            "q.dat Q 12.5 32.768");
  compute_all();
  EXPECT_THAT(compare_results(stored_rows(), apps_own_rows("-i q.dat -t b -l z -A 1")).differences,
              IsEmpty());
  EXPECT_THAT(stored_rows(), SizeIs(max_result_rows));
}

TEST_F(RealApp, OneBadInputStopsTheWholeSubmission) {
  succeed("pulsegrid simulate p.binary --samples 65536 --bank b --templates 3");
  scratch.write("cut.binary", scratch.read("p.binary").substr(0, 5000));
  scratch.write("bad", "700 0.1 1\nsomething else\n");
  for (const auto& [flags, complaint] : {std::pair("--bank b p.binary cut.binary", "cut.binary: "),
                                         {"--bank b p.binary absent.dat", "absent."},
                                         {"--bank bad p.binary", "bad: line 2"},
                                         {"--bank b --zap bad p.binary", "bad: line"},
                                         {"--bank b -f 0.1 p.binary", "p.binary: nothing to search"}}) {
    const auto ended = run(fmt::format("pulsegrid-server submit project {}", flags));
    EXPECT_EQ(ended.status.code, static_cast<int>(ExitCode::bad_input)) << flags;
    EXPECT_THAT(ended.errors, HasSubstr(complaint));
  }
  EXPECT_EQ(ask("SELECT name FROM batches"), "");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(project.folder)) {
    EXPECT_THAT(entry.path().filename().string(), testing::AnyOf(StartsWith("project.db"), ".submitting"));
  }
}

}  // namespace
}  // namespace pulsegrid::server
