#pragma once

#include <filesystem>

#include "common/protocol/scheduler.hpp"

namespace pulsegrid::server {

/// One signed bundle for one platform. The same files serve the CPU and every vendor's GPUs.
struct Release {
  protocol::AppVersion cpu_version;
  std::vector<protocol::FileInfo> files;
  std::string code_sign_key;
  std::string min_glibc;  ///< Such as "2.36".

  /// The version for a vendor's GPUs or, with null, for one core. None for a vendor that has no plan class.
  [[nodiscard]] std::optional<protocol::AppVersion> version_for(const protocol::HostInfo& host,
                                                                const protocol::Coproc* gpu) const;
  /// The rules that a host breaks whatever its processor, each with the needed and the actual value.
  [[nodiscard]] std::vector<std::string> broken_rules(const protocol::SchedulerRequest& request) const;
  /// The disk space that the host needs for the files: none if it has them.
  [[nodiscard]] std::uint64_t download_bytes(const protocol::SchedulerRequest& request) const;
  /// Adds the version, its files and the key, each unless the reply has it. A file's name follows the URL.
  void add_to_reply(const protocol::AppVersion& version, std::string_view download_url,
                    const protocol::SchedulerRequest& request, protocol::SchedulerReply& reply) const;
};

Release read_release(const std::filesystem::path& path);
void write_release(const std::filesystem::path& path, const Release& release);

}  // namespace pulsegrid::server
