#include "server-stub/apps/release.hpp"

#include <algorithm>
#include <cstring>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/protocol/layouts.hpp"
#include "common/protocol/names.hpp"
#include "common/text.hpp"

namespace pulsegrid::protocol {

template <typename Xml>
void fields(Xml& xml, Bound<Xml, server::Release>& release) {
  xml.field("min_glibc", release.min_glibc);
  xml.block("code_sign_key", release.code_sign_key);
  xml.field("app_version", release.cpu_version);
  xml.field("file_info", release.files);
}

}  // namespace pulsegrid::protocol

namespace pulsegrid::server {
namespace {

constexpr const char* release_element = "pulsegrid_release_1";
constexpr std::size_t max_release_bytes = 1 << 20;

/// The share of a core that feeds a GPU.
constexpr double cores_per_gpu = 0.2;

/// The "2.36" of "Debian GNU/Linux 12 (bookworm) [6.1.0-amd64|libc 2.36]", or nothing.
std::string glibc_version(const std::string& os_version) {
  constexpr std::string_view mark = "|libc ";
  const auto found = os_version.rfind(mark);
  if (found == std::string::npos) return {};
  const auto rest = os_version.substr(found + mark.size(), 16);
  return rest.substr(0, rest.find_first_not_of("0123456789."));
}

}  // namespace

std::optional<protocol::AppVersion> Release::version_for(const protocol::HostInfo& host,
                                                         const protocol::Coproc* gpu) const {
  auto version = cpu_version;
  version.flops = std::max(host.cpu_flops, protocol::assumed_core_flops);
  if (gpu == nullptr) return version;

  const auto* const vendor = protocol::find_gpu_vendor(gpu->type);
  if (vendor == nullptr) return std::nullopt;
  version.plan_class = vendor->plan_class;
  version.coproc = {gpu->type};
  version.cpu_count = cores_per_gpu;
  version.flops = std::max(protocol::assumed_share_of_peak * gpu->peak_flops, protocol::assumed_core_flops);
  return version;
}

std::vector<std::string> Release::broken_rules(const protocol::SchedulerRequest& request) const {
  std::vector<std::string> broken;
  const auto glibc = glibc_version(request.host.os_version);
  if (!glibc.empty() && ::strverscmp(glibc.c_str(), min_glibc.c_str()) < 0) {
    broken.push_back(fmt::format("C library: needs glibc {}, has {}", min_glibc, glibc));
  }
  const auto words = [](std::string_view key) { return split_words(key, " \t\r\n"); };
  if (!request.code_sign_key.empty() && words(request.code_sign_key) != words(code_sign_key)) {
    broken.emplace_back(
        "code-signing key: needs this project's, has another; remove the project and add it again");
  }
  return broken;
}

std::uint64_t Release::download_bytes(const protocol::SchedulerRequest& request) const {
  const auto is_this = [&](const protocol::AppVersion& held) {
    return held.app_name == cpu_version.app_name && held.version_num == cpu_version.version_num;
  };
  if (std::ranges::any_of(request.app_versions, is_this)) return 0;
  std::uint64_t bytes = 0;
  for (const auto& file : files) bytes += file.bytes;
  return bytes;
}

void Release::add_to_reply(const protocol::AppVersion& version, std::string_view download_url,
                           const protocol::SchedulerRequest& request, protocol::SchedulerReply& reply) const {
  // A client that has the key logs an error if it comes again.
  if (request.code_sign_key.empty()) reply.code_sign_key = code_sign_key;
  if (std::ranges::count(reply.app_versions, version.plan_class, &protocol::AppVersion::plan_class) > 0)
    return;
  if (reply.app_versions.empty()) {
    for (const auto& file : files) {
      reply.files.emplace_back(file).urls = {std::string(download_url) + file.name};
    }
  }
  reply.app_versions.push_back(version);
}

Release read_release(const std::filesystem::path& path) {
  try {
    return protocol::parse_message<Release>(read_file(path, max_release_bytes), release_element);
  } catch (const Error& error) {
    // Not bad input, which a server would blame on the request.
    throw Error(ExitCode::failure, "{}: {}; remove it and publish again", path.string(), error.what());
  }
}

void write_release(const std::filesystem::path& path, const Release& release) {
  write_file_atomically(path, protocol::format_message(release_element, release));
}

}  // namespace pulsegrid::server
