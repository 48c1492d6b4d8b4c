#include "app/filterbank/dedisperse.hpp"

#include <cstring>
#include <deque>
#include <map>

#include "app/cpu/large_array.hpp"
#include "app/filterbank/growing_series.hpp"
#include "app/filterbank/level_reader.hpp"
#include "app/filterbank/row_kernels.hpp"
#include "app/filterbank/sub_bands.hpp"
#include "app/filterbank/workers.hpp"

namespace pulsegrid {
namespace {

/// Of a series. Rounding then adds 1 / (12 × 8²) = 0.13% to the noise's power.
constexpr float steps_per_deviation = 8;
constexpr std::size_t max_dms_together = 48;
constexpr std::size_t usual_block_bytes = 32 << 20;
constexpr std::size_t max_block_samples = 1 << 16;

/// Takes the next samples of a trial, on any thread.
using SampleSink = std::function<void(std::size_t trial, std::span<const std::int16_t>)>;

/// One reading of the file, for the DMs of one downsampling. A window of levels slides over it, holding a
/// block of time and as much more as the delays reach.
class DedispersionPass {
 public:
  DedispersionPass(const FilterbankFile& file, const Mask& mask, std::size_t downsampling,
                   std::span<const double> dms, unsigned threads)
      : samples_(file.spectra() / downsampling),
        workers_(std::max(threads, 1U), Worker{LevelReader(file, mask, downsampling)}),
        channels_(workers_[0].reader.row_length()),
        dms_(dms.size()),
        // Batches of equal size, and as many for each thread.
        batch_(pieces_of(dms_, pieces_of(dms_, max_dms_together * workers_.size()) * workers_.size())) {
    const SubBands sub_bands(file, mask, downsampling);
    reach_ = pieces_of(sub_bands.reach(std::ranges::max(dms)), LevelReader::max_rows) * LevelReader::max_rows;
    const std::size_t wanted =
        std::min({std::max(usual_block_bytes / channels_, reach_ / 4), max_block_samples, samples_});
    block_ = pieces_of(wanted, SubBandSums::tile) * SubBandSums::tile;
    stride_ = block_ + reach_ + 64;  // An odd number of cache lines, so that channels do not share sets.
    window_ = LargeArray<std::int8_t>(channels_ * stride_);
    for (std::size_t first = 0; first < dms_; first += batch_) {
      batches_.emplace_back(sub_bands, dms.subspan(first, std::min(batch_, dms_ - first)), stride_);
    }
  }

  void run(const SampleSink& sink, const std::function<void(double)>& report) {
    const float gain = steps_per_deviation / workers_[0].reader.total_noise();
    for (std::size_t start = 0; start < samples_; start += block_) {
      slide_to(start);
      const std::size_t count = std::min(block_, samples_ - start);
      const std::size_t length = pieces_of(count, SubBandSums::tile) * SubBandSums::tile;
      report(static_cast<double>(start) / static_cast<double>(samples_));
      share_among(workers_, batches_.size(), [&](Worker& worker, std::size_t batch) {
        worker.series.resize(batch_ * block_);
        batches_[batch].add(window_.data(), length, gain, worker.scratch, worker.series);
        for (std::size_t i = 0; i < std::min(batch_, dms_ - batch * batch_); ++i)
          sink(batch * batch_ + i, {&worker.series[i * length], count});
      });
    }
  }

 private:
  struct Worker {
    LevelReader reader;
    std::vector<std::int16_t> scratch, series;
  };

  void slide_to(std::size_t start) {
    const std::size_t kept = start == 0 ? 0 : reach_;
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      std::memmove(&window_[channel * stride_], &window_[channel * stride_ + block_], kept);
    }
    // Each thread takes a run of rows, so that two seldom write near each other.
    constexpr std::size_t run = 8 * LevelReader::max_rows;
    const std::size_t end = block_ + reach_;
    share_among(workers_, pieces_of(end - kept, run), [&](Worker& worker, std::size_t index) {
      const std::size_t first = kept + index * run;
      for (std::size_t time = first; time < std::min(first + run, end); time += LevelReader::max_rows) {
        rows::transpose(worker.reader.read(start + time, LevelReader::max_rows), LevelReader::max_rows,
                        channels_, &window_[time], stride_);
      }
    });
  }

  std::size_t samples_;
  std::vector<Worker> workers_;
  std::size_t channels_, dms_, batch_;
  std::size_t reach_ = 0, block_ = 0, stride_ = 0;
  LargeArray<std::int8_t> window_;
  std::vector<SubBandSums> batches_;
};

void dedisperse_into(const FilterbankFile& file, const Mask& mask, std::span<const DmTrial> trials,
                     const FilterbankJob& job, const SampleSink& sink) {
  std::map<std::uint32_t, std::vector<std::size_t>> passes;
  for (std::size_t i = 0; i < trials.size(); ++i) passes[trials[i].downsampling].push_back(i);
  // Reading the file costs about as much as making this many series.
  constexpr double reading_cost = 100;
  const auto cost = [](const auto& pass) {
    return reading_cost + static_cast<double>(pass.second.size()) / pass.first;
  };
  double total = 0;
  for (const auto& pass : passes) total += cost(pass);

  double done = 0;
  for (const auto& pass : passes) {
    std::vector<double> dms;
    for (const std::size_t trial : pass.second) dms.push_back(trials[trial].dm);
    DedispersionPass(file, mask, pass.first, dms, job.threads)
        .run([&](std::size_t i, std::span<const std::int16_t> samples) { sink(pass.second[i], samples); },
             [&](double fraction) { job.report((done + fraction * cost(pass)) / total); });
    done += cost(pass);
  }
  if (job.progress) job.progress(1);
}

}  // namespace

std::string series_name(const FilterbankFile& file, const DmTrial& trial) {
  return fmt::format("{}_DM{:09.4f}.tim", file.path().stem().string(), trial.dm);
}

std::vector<std::filesystem::path> dedisperse_to_files(const FilterbankFile& file, const Mask& mask,
                                                       std::span<const DmTrial> trials,
                                                       const std::filesystem::path& folder,
                                                       const FilterbankJob& job) {
  std::vector<std::filesystem::path> paths;
  std::deque<GrowingSeries> outputs;
  for (const DmTrial& trial : trials) {
    check_trial(file, trial);
    paths.push_back(folder / series_name(file, trial));
    outputs.emplace_back(paths.back(), series_header(file, trial));
  }
  dedisperse_into(file, mask, trials, job, [&](std::size_t trial, std::span<const std::int16_t> samples) {
    outputs[trial].append(samples);
  });
  for (GrowingSeries& output : outputs) output.finish();
  return paths;
}

std::vector<Series> dedisperse(const FilterbankFile& file, const Mask& mask, std::span<const DmTrial> trials,
                               const FilterbankJob& job) {
  std::vector<Series> series;
  for (const DmTrial& trial : trials) {
    check_trial(file, trial);
    series.push_back({series_header(file, trial)});
    series.back().samples.reserve(series.back().header.samples);
  }
  dedisperse_into(file, mask, trials, job, [&](std::size_t trial, std::span<const std::int16_t> samples) {
    for (const float sample : samples) series[trial].samples.push_back(sample / steps_per_deviation);
  });
  return series;
}

}  // namespace pulsegrid
