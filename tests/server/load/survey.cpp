#include "tests/server/load/survey.hpp"

#include <fmt/core.h>

#include <random>

#include "common/hash.hpp"
#include "common/random.hpp"
#include "server-stub/submission/submit.hpp"
#include "server-stub/validation/plausibility.hpp"
#include "server-stub/volunteers/accounts.hpp"

namespace pulsegrid::server::load {
namespace {

constexpr double padded_duration_s = 805.306368;
constexpr std::uint32_t first_bin = 500;
constexpr std::uint32_t searched_bins = 321'600;

}  // namespace

CheckedSeries made_up_series(const std::string& name, std::size_t templates) {
  const WorkNeeds needs{1, templates, 1e9 * static_cast<double>(templates), 100 << 20, 300 << 20, 200 << 20};
  return {name,
          {name + ".bin4", 2 << 20, md5_hex(name)},
          {name.substr(0, name.find('_')), 55000, 30, 64e-6, padded_duration_s / 3, padded_duration_s,
           first_bin, searched_bins, needs}};
}

std::vector<Orbit> made_up_bank(std::size_t templates) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit;
  std::vector<Orbit> bank(templates);
  for (auto& orbit : bank) orbit = {660 + 2000 * unit(random), 0.3F * unit(random), 6.28F * unit(random)};
  return bank;
}

std::vector<ResultRow> made_up_rows(std::span<const Orbit> bank, std::uint64_t seed, double scale) {
  std::mt19937_64 random(seed);
  std::vector<ResultRow> rows;
  constexpr std::uint32_t stride = searched_bins / max_result_rows;
  for (std::uint32_t i = 0; i < max_result_rows; ++i) {
    const auto bin = static_cast<double>(first_bin + i * stride + random() % stride);
    const auto& orbit = bank[random() % bank.size()];
    const int harmonics = 1 << (random() % 5);
    const double sigma = scale * (16 + std::exponential_distribution<>()(random));
    rows.push_back({bin / padded_duration_s, orbit.period_s, orbit.radius_lt_s, orbit.phase_rad, sigma,
                    score_of_sigma(sigma, harmonics), harmonics});
  }
  std::ranges::sort(rows, std::greater(), &ResultRow::score);
  return rows;
}

std::vector<std::string> create_survey(const std::filesystem::path& folder, std::span<const Orbit> bank,
                                       std::size_t work_units, std::size_t accounts) {
  create_project(folder, parse_project_url("http://127.0.0.1:0/"), "Load");
  Project project(folder);
  constexpr std::size_t series_per_batch = 100'000;
  for (std::size_t first = 0; first < work_units; first += series_per_batch) {
    Search search{.bank = {bank.begin(), bank.end()}, .bank_label = "orbits.bank"};
    for (auto i = first; i < std::min(work_units, first + series_per_batch); ++i) {
      search.series.push_back(made_up_series(fmt::format("beam{:04}_{:03}", i / 500, i % 500), bank.size()));
    }
    submit(
        project, search,
        {.batch_name = fmt::format("part{}", 1 + first / series_per_batch), .task_size = {.max_series = 1}},
        current_time());
  }
  std::vector<std::string> keys(accounts);
  write_in_turns(project.database, keys, [&](const std::string& key) {
    const auto index = &key - keys.data();
    keys[index] = random_hex(16);
    add_account(project.database,
                {fmt::format("user{}@example.org", index), fmt::format("User {}", index), "", key},
                current_time());
  });
  return keys;
}

}  // namespace pulsegrid::server::load
