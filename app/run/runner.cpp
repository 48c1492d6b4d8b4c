#include "app/run/runner.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>
#include <optional>

#include "app/io/checkpoint_file.hpp"
#include "app/run/backends.hpp"
#include "app/run/outputs.hpp"
#include "app/run/work_unit.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid {
namespace {

constexpr double report_interval_s = 0.1;

void log_details(const LoadedSeries& series, const PerLevel<float>& thresholds) {
  const SeriesHeader& header = series.header;
  const Shape& shape = series.observation.shape;
  spdlog::debug("source {}, RA {}, Dec {}, MJD {}, {} MHz, DM {}, scale {}", header.source,
                header.right_ascension, header.declination, header.start_mjd, header.centre_frequency_mhz,
                header.dispersion_measure, header.scale);
  spdlog::debug(
      "{} samples of {} s, padded to {}; fundamentals in bins {} to {}, harmonics to {}; {} bins zapped",
      shape.samples, header.sample_time_s, shape.padded, shape.half_window(), shape.fundamental_end,
      shape.harmonic_end, series.observation.zapped.size());
  spdlog::debug("thresholds for 1, 2, 4, 8 and 16 harmonics: {}", fmt::join(thresholds, ", "));
}

class Runner {
 public:
  Runner(const SearchFlags& flags, const RunHooks& hooks) : flags_(flags), hooks_(hooks), work_(flags) {
    if (!flags.checkpoint.empty()) checkpoints_.emplace(flags.checkpoint);
  }

  void run() {
    const auto read = [this](std::size_t index) {
      return std::async(std::launch::async, [=, this] { return work_.load(index); });
    };
    auto next = read(0);
    backend_ = make_backend(flags_);
    for (index_ = 0; index_ < flags_.inputs.size(); ++index_) {
      const LoadedSeries series = next.get();
      if (index_ + 1 < flags_.inputs.size()) next = read(index_ + 1);
      if (holds_result(flags_.outputs[index_], series.fingerprint)) {
        spdlog::info("{} already holds this search's result; delete it to search again",
                     flags_.outputs[index_]);
      } else {
        search(series);
      }
      report(work_.bank().size(), work_.bank().size());
    }
    if (checkpoints_) checkpoints_->remove();
  }

 private:
  void search(const LoadedSeries& series) {
    const Stopwatch stopwatch;
    const std::string& input = flags_.inputs[index_];
    const Observation& observation = series.observation;
    const auto thresholds = noise_thresholds(flags_.settings.false_alarm, observation.shape.bins());
    log_details(series, thresholds);

    CandidateList candidates(thresholds);
    if (observation.shape.has_bins_to_search()) {
      const std::size_t first = resume(series, candidates);
      report(first, first);
      stop_if_requested();
      blaming(input, [&] { backend_->load(observation); });
      search_templates(series, first, candidates);
      backend_->confirm(work_.bank(), candidates);
    } else {
      spdlog::warn("{}: nothing to search, as whitening blanks all below {:.6g} Hz; raise -f or lower -B",
                   input, observation.shape.half_window() / observation.duration_s());
    }
    auto rows = candidates.rank(work_.bank(), observation.duration_s());
    const std::size_t found = rows.size();
    write_output(flags_.outputs[index_], series, flags_, backend_->description(), std::move(rows));
    spdlog::info("{}: {} candidates from {} templates in {:.2f} s, by {}", input, found, work_.bank().size(),
                 stopwatch.elapsed_s(), backend_->description());
  }

  /// Returns the first template that is still to do.
  std::size_t resume(const LoadedSeries& series, CandidateList& candidates) const {
    const auto checkpoint = checkpoints_ ? checkpoints_->load(series.fingerprint) : std::nullopt;
    const auto beyond_bank = [&](const Hit& hit) { return hit.orbit >= work_.bank().size(); };
    if (!checkpoint || checkpoint->templates_done > work_.bank().size() ||
        std::ranges::any_of(checkpoint->hits, beyond_bank)) {
      return 0;
    }
    for (const Hit& hit : checkpoint->hits) candidates.add(hit);
    spdlog::info("{}: resuming after template {} of {}", flags_.inputs[index_], checkpoint->templates_done,
                 work_.bank().size());
    return checkpoint->templates_done;
  }

  void search_templates(const LoadedSeries& series, std::size_t first, CandidateList& candidates) {
    std::size_t saved = first;
    bool stopping = false;
    Stopwatch since_save;
    Stopwatch since_report;
    backend_->search(work_.bank(), first, candidates, [&](std::size_t done) {
      if (done == work_.bank().size()) return true;
      stopping = hooks_.stop_requested();
      const bool save = checkpoints_ && done > saved &&
                        (stopping || since_save.elapsed_s() >= flags_.checkpoint_interval_s);
      if (save) {
        backend_->confirm(work_.bank(), candidates);
        checkpoints_->save({series.fingerprint, done, candidates.hits()});
        saved = done;
        since_save = {};
      }
      if (save || since_report.elapsed_s() >= report_interval_s) {
        report(done, saved);
        since_report = {};
      }
      return !stopping;
    });
    if (stopping) throw interruption();
  }

  void stop_if_requested() const {
    if (hooks_.stop_requested()) throw interruption();
  }

  [[nodiscard]] Error interruption() const {
    return {ExitCode::interrupted, "stopped on request in {}; {}", flags_.inputs[index_],
            checkpoints_ ? "the same command resumes" : "with -c FILE a search resumes where it stopped"};
  }

  void report(std::size_t done, std::size_t saved) const {
    const std::size_t templates = work_.bank().size();
    hooks_.report({.series = index_,
                   .templates_done = index_ * templates + done,
                   .templates_saved = index_ * templates + saved,
                   .templates_total = flags_.inputs.size() * templates});
  }

  const SearchFlags& flags_;
  const RunHooks& hooks_;
  WorkUnit work_;
  std::optional<CheckpointFile> checkpoints_;
  std::unique_ptr<Backend> backend_;
  std::size_t index_ = 0;
};

}  // namespace

void run_search(const SearchFlags& flags, const RunHooks& hooks) {
  require_complete(flags);
  check_outputs(flags);
  Runner(flags, hooks).run();
}

}  // namespace pulsegrid
