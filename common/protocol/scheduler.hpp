#pragma once

#include <string_view>

#include "common/protocol/host.hpp"
#include "common/protocol/work.hpp"

namespace pulsegrid::protocol {

/// A task that the client has, and is not reporting now.
struct HeldTask {
  std::string name;
  int app_version = -1;  ///< An index into SchedulerRequest::app_versions.

  bool operator==(const HeldTask&) const = default;
};

struct SchedulerRequest {
  std::string authenticator;
  std::int64_t host_id = 0;  ///< 0 until the server assigns one.
  std::int64_t sequence_number = 0;
  ClientVersion client_version;
  std::string platform;
  std::vector<std::string> alternative_platforms;
  WorkDemand cpu_demand;
  std::string code_sign_key;
  HostInfo host;
  std::optional<DiskUsage> disk_usage;
  std::vector<Coproc> coprocs;
  std::vector<Report> reports;
  std::vector<AppVersion> app_versions;
  /// Empty if the client does not say, which differs from saying that it holds none.
  std::optional<std::vector<HeldTask>> held_tasks;

  bool operator==(const SchedulerRequest&) const = default;
};

/// Text for the volunteer, such as why no work came.
struct Message {
  std::string text;
  std::string priority = "low";  ///< Or "notice", for what the volunteer can put right.

  bool operator==(const Message&) const = default;
};

struct SchedulerReply {
  int scheduler_version = 0;
  std::string master_url;
  std::string project_name;
  std::string user_name;
  std::int64_t host_id = 0;  ///< 0 unless one is being assigned.
  double request_delay_s = 0;
  double next_request_delay_s = 0;  ///< Asks for another call after this long, even with nothing to say.
  bool project_is_down = false;
  bool ignore_duration_correction = false;
  std::vector<Message> messages;
  std::string code_sign_key;
  std::vector<std::string> acknowledged;  ///< The names of tasks, as are the next two.
  std::vector<std::string> aborted;
  std::vector<std::string> aborted_if_not_started;
  std::vector<std::string> unusable_resources;  ///< "CPU", or a Coproc::type.
  std::vector<std::string> files_to_delete;
  std::vector<App> apps;
  std::vector<FileInfo> files;
  std::vector<AppVersion> app_versions;
  std::vector<WorkUnit> work_units;
  std::vector<Task> tasks;

  bool operator==(const SchedulerReply&) const = default;
};

/// A malformed message is bad input. Names and addresses in it are not yet checked.
SchedulerRequest parse_scheduler_request(std::string_view text);
SchedulerReply parse_scheduler_reply(std::string_view text);

std::string format_scheduler_request(const SchedulerRequest& request);
std::string format_scheduler_reply(const SchedulerReply& reply);

}  // namespace pulsegrid::protocol
