#include "server-stub/validation/review.hpp"

#include <spdlog/spdlog.h>

#include "server-stub/store/names.hpp"
#include "server-stub/validation/failures.hpp"
#include "server-stub/validation/merge.hpp"
#include "server-stub/validation/validator.hpp"
#include "server-stub/volunteers/standing.hpp"

namespace pulsegrid::server {
namespace {

struct Copy {
  Id id = 0;
  Id account_id = 0;
  std::string resource;
  bool is_trusted = false;
};

class Review {
 public:
  Review(Database& database, Id id, UnixTime now) : database_(database), id_(id), now_(now) {
    database
        .query(R"(SELECT w.state, batch_id, quorum, operations, first_counted, accepted_task_id
                  FROM work_units w JOIN batches b ON b.id = batch_id WHERE w.id = ?)",
               id)
        .next(state_, batch_id_, quorum_, operations_, first_counted_, accepted_task_id_);
    auto rows = database.query(R"(
        SELECT id, account_id, resource, state, CASE WHEN is_trusted THEN
          (SELECT streak >= ? FROM devices WHERE host_id = t.host_id AND type = resource) END
        FROM tasks t WHERE work_unit_id = ? AND number >= ?)",
                               proven_streak, id, first_counted_);
    Copy copy;
    for (std::string state; rows.next(copy.id, copy.account_id, copy.resource, state, copy.is_trusted);
         ++sent_) {
      if (state == "running") running_.push_back(copy);
      if (state == "returned") returned_.push_back(copy);
      if (state == "failed" || state == "invalid") ++failed_;
    }
  }

  [[nodiscard]] bool is_open() const {
    return state_ != "done" && state_ != "failed" && state_ != "cancelled";
  }

  void run() {
    if (state_ == "done") return judge_latecomers();
    if (!is_open()) return;
    auto live = returned_;
    live.insert(live.end(), running_.begin(), running_.end());
    const int needed = live.size() == 1 && live[0].is_trusted ? 1 : quorum_;
    const auto consensus = weigh_results();
    if (consensus.accounts >= needed) return accept(consensus);

    const auto wanted = std::max<std::int64_t>(0, needed - consensus.accounts - std::ssize(running_));
    if (const auto reason = reason_to_give_up(); wanted > 0 && !reason.empty()) return set_aside(reason);
    // Among several results that disagree, anyone may break the tie.
    const bool is_one_vendor =
        consensus.agreeing.size() == returned_.size() && !live.empty() && live[0].resource != cpu_resource &&
        std::ranges::count(live, live[0].resource, &Copy::resource) == std::ssize(live);
    const char* const stage = !returned_.empty() ? "awaiting" : live.empty() ? "queued" : "running";
    database_.run(R"(UPDATE work_units SET state = ?, tasks_wanted = ?, held_vendor = ?, held_account = ?,
                       held_since = ? WHERE id = ?)",
                  stage, wanted, is_one_vendor ? live[0].resource : "", live.empty() ? 0 : live[0].account_id,
                  now_, id_);
  }

  void close(const char* state, const std::string& problem) {
    database_.run("UPDATE work_units SET state = ?, problem = ?, tasks_wanted = 0 WHERE id = ?", state,
                  problem, id_);
    database_.run(R"(UPDATE tasks SET state = 'cancelled', ended = ?
                     WHERE work_unit_id = ? AND state IN ('running', 'returned'))",
                  now_, id_);
  }

 private:
  Consensus weigh_results() {
    if (returned_.size() == 1) return {returned_[0].id, {returned_[0].id}, 1};
    std::vector<Opinion> opinions;
    opinions.reserve(returned_.size());
    for (const auto& copy : returned_) opinions.push_back(load_opinion(database_, copy.id, copy.account_id));
    return find_consensus(opinions);
  }

  /// Why another task would be wasted; empty if it would not.
  [[nodiscard]] std::string reason_to_give_up() const {
    if (failed_ >= max_failed_tasks) return fmt::format("{} tasks failed", failed_);
    if (std::ssize(returned_) >= quorum_ + max_results_beyond_quorum) {
      return fmt::format("no {} of its {} results agree", quorum_, returned_.size());
    }
    if (sent_ >= quorum_ + max_tasks_beyond_quorum) {
      return fmt::format("{} tasks were sent, and {} came back with a result", sent_, returned_.size());
    }
    return {};
  }

  void set_aside(std::string reason) {
    if (const auto causes = summarise_failures(database_, id_, first_counted_); !causes.empty()) {
      reason += ": " + causes;
    }
    spdlog::warn("{} is set aside: {}", work_unit_name(id_), reason);
    close("failed", reason);
  }

  /// Tasks that are still running go on, so that their volunteers get credit.
  void accept(const Consensus& consensus) {
    accepted_task_id_ = consensus.task_id;
    database_.run("UPDATE work_units SET state = 'done', tasks_wanted = 0, accepted_task_id = ? WHERE id = ?",
                  accepted_task_id_, id_);
    assimilate(database_, id_, accepted_task_id_, now_);
    for (const auto& copy : returned_) {
      judge(copy, std::ranges::count(consensus.agreeing, copy.id) > 0, consensus.accounts > 1);
    }
    count_throughput(std::ssize(consensus.agreeing), 1);
    discard_outputs();
  }

  void judge_latecomers() {
    for (const auto& copy : returned_) {
      const bool agrees = opinions_agree(load_opinion(database_, accepted_task_id_, 0),
                                         load_opinion(database_, copy.id, copy.account_id));
      judge(copy, agrees, false);
      if (agrees) count_throughput(1, 0);
    }
    discard_outputs();
  }

  void judge(const Copy& copy, bool is_valid, bool is_confirmed) {
    const char* const problem = is_valid ? "" : "it disagrees with the accepted result";
    database_.run("UPDATE tasks SET state = ?, problem = ? WHERE id = ?", is_valid ? "valid" : "invalid",
                  problem, copy.id);
    if (is_valid) return reward(database_, copy.id, is_confirmed);
    penalise(database_, copy.id, Waste::broken, now_);
    record_failure(database_, copy.id, problem, "", now_);
  }

  void count_throughput(std::int64_t tasks, int work_units) {
    database_.run(R"(INSERT INTO throughput VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
                     SET tasks = tasks + ?3, work_units = work_units + ?4, operations = operations + ?5)",
                  now_ / 60, batch_id_, tasks, work_units, work_units * operations_);
  }

  /// The results table has a copy of what was accepted, unless that is a slice's.
  void discard_outputs() {
    if (!running_.empty()) return;
    database_.run(R"(
        DELETE FROM outputs WHERE task_id IN (
          SELECT t.id FROM work_units w JOIN series s ON s.id = first_series_id JOIN tasks t ON work_unit_id = w.id
          WHERE w.id = ? AND t.state != 'invalid' AND (t.id != accepted_task_id OR slices = 1)))",
                  id_);
  }

  Database& database_;
  Id id_;
  UnixTime now_;
  std::string state_;
  Id batch_id_ = 0;
  int quorum_ = 0;
  double operations_ = 0;
  int first_counted_ = 0;
  Id accepted_task_id_ = 0;
  std::vector<Copy> running_;
  std::vector<Copy> returned_;
  int sent_ = 0;
  int failed_ = 0;
};

}  // namespace

void review_work_unit(Database& database, Id id, UnixTime now) { Review(database, id, now).run(); }

void cancel_work_unit(Database& database, Id id, UnixTime now) {
  if (Review review(database, id, now); review.is_open()) review.close("cancelled", "");
}

bool reopen_work_unit(Database& database, Id id, UnixTime now) {
  if (!database.value<bool>("SELECT state IN ('failed', 'cancelled') FROM work_units WHERE id = ?", id)) {
    return false;
  }
  database.run(
      "UPDATE work_units SET state = 'queued', problem = '', first_counted = tasks_sent WHERE id = ?", id);
  review_work_unit(database, id, now);
  return true;
}

}  // namespace pulsegrid::server
