#pragma once

#include "server-stub/volunteers/hosts.hpp"
#include "server-stub/scheduling/task_files.hpp"

namespace pulsegrid::server {

inline constexpr UnixTime task_lifetime_s = UnixTime{7} * 24 * 3600;
inline constexpr std::size_t max_tasks_per_reply = 32;
inline constexpr int max_times_sent = 4;

/// A host gets no third try at a work unit within this time, so one broken host cannot get it set aside.
inline constexpr UnixTime retry_pause_s = 3600;

/// Chooses the tasks for one reply, in the caller's transaction.
class Dispatcher {
 public:
  Dispatcher(Project& project, const Host& host, const protocol::SchedulerRequest& request,
             protocol::SchedulerReply& reply, UnixTime now);

  /// Sends again the tasks that the host should hold but does not, or gives them up.
  void resend_lost_tasks(const std::vector<protocol::HeldTask>& held);

  /// Meets each resource's demand with work that fits it, and explains each that gets none.
  void send_new_tasks();

 private:
  struct Queue {
    Id id = 0;
    Needs needs;
  };

  Queue load_queue(Id id);
  /// The first queue after `previous` that has work waiting; its id is 0 if there is none.
  Queue next_queue(Id previous);
  /// The first waiting work unit after `previous` that this host may have, or 0.
  Id next_work_unit(const Queue& queue, Id previous);
  /// Why this host may not have the first work unit of a queue that fits it.
  const char* why_withheld(const Queue& queue);

  /// Returns why the resource got nothing, if it did not.
  std::vector<std::string> fill(Resource& resource);
  void drain(const Queue& queue, Resource& resource);
  [[nodiscard]] bool has_room_for(const Resource& resource) const;
  [[nodiscard]] std::vector<std::string> misfit(const Queue& queue, const Resource& resource) const;
  Assignment create_task(Id work_unit_id, const Resource& resource);
  void send(const Assignment& assignment, const Queue& queue, Resource& resource);

  Project& project_;
  Database& database_;
  Host host_;
  protocol::SchedulerReply& reply_;
  UnixTime now_;
  std::vector<Resource> resources_;
  std::uint64_t memory_bytes_;
  std::uint64_t disk_left_bytes_;
};

}  // namespace pulsegrid::server
