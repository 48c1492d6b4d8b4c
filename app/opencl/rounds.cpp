#include "app/opencl/rounds.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

namespace pulsegrid::opencl {
namespace {

/// Long enough that the host's turn between rounds is no loss; short enough to stop promptly.
constexpr double round_time_s = 0.04;

/// NVIDIA's driver spins when a queue is full.
constexpr std::size_t max_round_batches = 64;

struct Round {  // NOLINT(bugprone-exception-escape): as its OpenCL handles move
  TemplateRange templates;
  std::vector<Demodulation> orbits;
  HitListHead head;
  cl::Event end;
  Stopwatch age;
};

std::uint32_t next_round_number() {
  static std::atomic<std::uint32_t> rounds = 0;
  return ++rounds;
}

bool echoes(const HitListHead& received, const HitListHead& sent) {
  const auto bytes = [](const Screen& screen) {
    return std::bit_cast<std::array<char, sizeof screen>>(screen);
  };
  return received.round == sent.round && bytes(received.screen) == bytes(sent.screen);
}

class RoundRunner {
 public:
  RoundRunner(const RoundSettings& settings, std::span<const Orbit> bank, std::size_t first,
              CandidateList& candidates)
      : settings_(settings), bank_(bank), ledger_(first, bank.size()), candidates_(candidates) {}

  [[nodiscard]] std::size_t done() const { return ledger_.done(); }

  /// The queue is idle here and in collect(), so blocking transfers return at once.
  std::optional<Round> start(const Lane& lane) {
    const auto templates = ledger_.take(round_templates_);
    if (!templates) return std::nullopt;
    const Stopwatch age;
    std::vector<Demodulation> orbits;
    orbits.reserve(templates->count);
    const auto samples = static_cast<std::uint32_t>(settings_.series.size());
    for (const Orbit& orbit : bank_.subspan(templates->first, templates->count)) {
      orbits.push_back(make_demodulation(orbit, settings_.sample_time_s, samples));
    }
    const HitListHead head{make_screen(candidates_.floors()), next_round_number()};
    lane.queue.enqueueWriteBuffer(lane.orbits, CL_TRUE, 0, orbits.size() * sizeof(Demodulation),
                                  orbits.data());
    lane.queue.enqueueWriteBuffer(lane.hits, CL_TRUE, 0, sizeof head, &head);
    for (std::size_t first = 0; first < templates->count; first += settings_.batch) {
      lane.enqueue({first, std::min(settings_.batch, templates->count - first)});
      if (first == 0) lane.queue.flush();
    }
    return Round{*templates, std::move(orbits), head, submit(lane.queue), age};
  }

  void collect(const Lane& lane, const Round& round) {
    check_receipts(lane, round);
    const HitListHead head = read_hits(lane, round);
    for (Hit hit : hits_) {
      if (hit.orbit >= round.templates.count) throw wrong_answer("it named a template that it was not given");
      hit.orbit += static_cast<std::uint32_t>(round.templates.first);
      candidates_.add(hit);
    }
    if (head.count > hit_capacity) {
      // The hits that did fit have raised the floors, so the same templates will give fewer.
      ledger_.hand_back(round.templates);
      round_templates_ = std::max<std::size_t>(1, round.templates.count / 2);
    } else {
      ledger_.finish(round.templates);
      resize_rounds(round);
    }
  }

 private:
  void check_receipts(const Lane& lane, const Round& round) {
    receipts_.assign(round.templates.count, {});
    lane.queue.enqueueReadBuffer(lane.receipts, CL_TRUE, 0, receipts_.size() * sizeof(Receipt),
                                 receipts_.data());
    for (std::size_t i = 0; i < receipts_.size(); ++i) {
      check_receipt(receipts_[i], round.orbits[i], settings_.series, lane.last_kernel_groups);
    }
  }

  HitListHead read_hits(const Lane& lane, const Round& round) {
    HitListHead head;
    lane.queue.enqueueReadBuffer(lane.hits, CL_TRUE, 0, sizeof head, &head);
    if (!echoes(head, round.head)) throw wrong_answer("its list of hits was overwritten");
    hits_.resize(std::min(head.count, hit_capacity));
    if (!hits_.empty())
      lane.queue.enqueueReadBuffer(lane.hits, CL_TRUE, sizeof head, hits_.size() * sizeof(Hit), hits_.data());
    std::uint32_t checksum = 0;
    for (const Hit& hit : hits_) checksum += checksum_of(hit);
    if (checksum != head.checksum) throw wrong_answer("its hits do not match their checksum");
    return head;
  }

  /// Rounds start small, while the floors are low, and grow to their time.
  void resize_rounds(const Round& last) {
    const double growth = std::min(4.0, round_time_s / last.age.elapsed_s());
    const auto batches =
        static_cast<std::size_t>(growth * static_cast<double>(last.templates.count)) / settings_.batch;
    round_templates_ =
        settings_.batch * std::clamp<std::size_t>(
                              batches, 1, std::min(max_round_batches, max_round_templates / settings_.batch));
  }

  RoundSettings settings_;
  std::span<const Orbit> bank_;
  WorkLedger ledger_;
  CandidateList& candidates_;
  std::size_t round_templates_ = settings_.batch;
  std::vector<Receipt> receipts_;
  std::vector<Hit> hits_;
};

}  // namespace

void run_rounds(std::span<const Lane> lanes, const RoundSettings& settings, std::span<const Orbit> bank,
                std::size_t first, CandidateList& candidates, const ProgressCallback& on_progress) {
  RoundRunner runner(settings, bank, first, candidates);
  std::vector<std::optional<Round>> rounds(lanes.size());
  const Stopwatch searching;
  bool wanted = true;
  while (wanted && runner.done() < bank.size()) {
    bool collected = false;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (rounds[lane] && !is_complete(rounds[lane]->end)) continue;
      if (rounds[lane]) runner.collect(lanes[lane], *rounds[lane]), collected = true;
      rounds[lane] = runner.start(lanes[lane]);
    }
    if (collected) {
      wanted = on_progress(runner.done());
    } else {
      nap(searching);
    }
  }
  for (const Lane& lane : lanes) drain(lane.queue);
}

}  // namespace pulsegrid::opencl
