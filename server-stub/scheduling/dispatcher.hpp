#pragma once

#include <map>

#include "server-stub/scheduling/picker.hpp"
#include "server-stub/scheduling/task_files.hpp"

namespace pulsegrid::server {

inline constexpr std::size_t max_tasks_per_reply = 32;
inline constexpr int max_times_sent = 4;

/// Chooses the tasks for one reply, in the caller's transaction.
class Dispatcher {
 public:
  /// `release` is null if the host brings its own app, or none is published for it.
  Dispatcher(Project& project, const Host& host, const protocol::SchedulerRequest& request,
             const Release* release, protocol::SchedulerReply& reply, UnixTime now);

  /// Sends a task again that the host should hold but does not, or gives it up.
  void resend(const TaskName& name);

  /// Meets each resource's demand with work that fits it, and explains each that gets none.
  void send_new_tasks();

 private:
  struct Queue {
    Id id = 0;
    Needs needs;
    UnixTime lifetime_s = 0;
    double spot_check = 1;
  };

  Resource& resource_for(const Device& device);
  Queue load_queue(Id id);
  /// Returns why the resource got nothing, if it did not.
  std::vector<std::string> fill(Resource& resource);
  /// Returns why it stopped.
  std::string drain(const Queue& queue, Resource& resource);
  [[nodiscard]] bool has_room_for(const Resource& resource) const;
  [[nodiscard]] std::vector<std::string> misfit(const Needs& needs, const Resource& resource,
                                                UnixTime time_s) const;
  void create_task(Id work_unit_id, const Queue& queue, Resource& resource);
  void send(const Assignment& assignment, const Needs& needs, Resource& resource);

  Project& project_;
  Database& database_;
  Host host_;
  const protocol::SchedulerRequest& request_;
  const Release* release_;
  protocol::SchedulerReply& reply_;
  UnixTime now_;
  std::vector<Device> devices_;
  std::map<std::string, Resource> resources_;  ///< By type; only those that are asked about.
  std::uint64_t disk_left_bytes_;
};

}  // namespace pulsegrid::server
