#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "client/backoff.hpp"

namespace pulsegrid::client {

/// A project that the client is attached to. Its key is kept apart, in a file.
struct Project {
  std::int64_t id = 0;
  std::string url;
  std::string scheduler_url;
  std::string name;
  std::string host_cpid;
  std::int64_t host_id = 0;
  std::int64_t sequence_number = 0;  ///< That of the next call.

  Backoff contact;      ///< Holds back every call, after a failed one or at the server's request.
  Backoff work;         ///< Holds back requests for work, after an empty reply or a failed task.
  std::string message;  ///< What the server last said, or why the last call failed.

  std::int64_t tasks_succeeded = 0;
  std::int64_t tasks_failed = 0;
  std::string last_failure;

  [[nodiscard]] double next_work_request_unix_s() const {
    return std::max(contact.until_unix_s, work.until_unix_s);
  }
};

}  // namespace pulsegrid::client
