#include "server-stub/scheduling/fit.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/protocol/names.hpp"
#include "common/text.hpp"
#include "server-stub/volunteers/bans.hpp"

namespace pulsegrid::server {
namespace {

constexpr double min_opencl_version = 1.2;
constexpr std::uint64_t mib = 1 << 20;

std::optional<protocol::AppVersion> newest_own_version(const protocol::SchedulerRequest& request,
                                                       std::string_view type) {
  std::optional<protocol::AppVersion> newest;
  for (const auto& version : request.app_versions) {
    const bool matches = version.app_name == protocol::app_name &&
                         (version.coproc ? std::string_view(version.coproc->type) : cpu_resource) == type;
    if (matches && (!newest || version.version_num > newest->version_num)) newest = version;
  }
  return newest;
}

void choose_app(Resource& resource, const protocol::SchedulerRequest& request, const Release* release) {
  auto& version = resource.app_version;
  if (release != nullptr) {
    version = release->version_for(request.host, resource.device.gpu);
    resource.bars = release->broken_rules(request);
    if (!version) resource.bars.emplace_back("app: needs a GPU of NVIDIA, AMD or Intel, has another kind");
  } else if (request.platform != protocol::anonymous_platform) {
    resource.bars.push_back(fmt::format(
        "app: needs one published for the platform \"{:.80}\", has none; pulsegrid-client brings its own",
        printable(request.platform)));
  } else {
    version = newest_own_version(request, resource.device.type);
    if (version && version->version_num >= protocol::app_version_num) return;
    resource.bars.push_back(
        fmt::format("app: needs {} version {} or later on the host, as pulsegrid-client provides, has {}",
                    protocol::app_name, protocol::app_version_num,
                    version ? std::to_string(version->version_num) : "none"));
  }
}

/// The number in "OpenCL 3.0 CUDA", or 0.
double opencl_version(const protocol::OpenclProperties& device) {
  const auto words = split_words(device.device_version);
  return words.size() >= 2 && words[0] == "OpenCL" ? parse_number(words[1]).value_or(0) : 0;
}

void check_driver(Database& database, Resource& resource) {
  const auto& opencl = resource.device.gpu->opencl;
  if (!opencl || !(opencl_version(*opencl) >= min_opencl_version)) {
    resource.bars.push_back(fmt::format("OpenCL version: needs {}, has {:.80}", min_opencl_version,
                                        opencl ? printable("\"" + opencl->device_version + "\"") : "none"));
  }
  const auto& version = resource.device.driver_version;
  if (const auto reason = find_ban(database, {"driver", version})) {
    resource.bars.push_back(fmt::format("driver: needs another version than {}, which is banned: {}",
                                        printable(version), *reason));
  }
}

/// Need rounds up and supply down, so that a shortfall never prints as two equal numbers.
void require_bytes(std::vector<std::string>& broken, std::string_view what, std::uint64_t needed,
                   std::uint64_t actual) {
  if (actual >= needed) return;
  broken.push_back(fmt::format("{}: needs {} MiB, has {} MiB", what, (needed + mib - 1) / mib, actual / mib));
}

void check_gpu_memory(std::vector<std::string>& broken, const Needs& needs, const protocol::Coproc& gpu) {
  if (!gpu.opencl) return;
  const auto total = gpu.opencl->global_memory_bytes;
  const auto available =
      gpu.available_memory_bytes == 0 ? total : std::min(total, gpu.available_memory_bytes);
  require_bytes(broken, "GPU memory", needs.device_memory_bytes, available);
  // Where the client does not say, a quarter of the memory is what OpenCL guarantees.
  const auto stated = gpu.opencl->max_allocation_bytes;
  require_bytes(broken, "largest GPU allocation", needs.device_allocation_bytes,
                stated == 0 ? total / 4 : stated);
}

}  // namespace

Resource make_resource(Database& database, Id host_id, const Device& device,
                       const protocol::SchedulerRequest& request, const Release* release, UnixTime now) {
  Resource resource{.device = device,
                    .demand = device.gpu == nullptr ? request.cpu_demand : device.gpu->demand,
                    .standing = load_standing(database, host_id, device, now)};
  choose_app(resource, request, release);
  if (device.gpu != nullptr) check_driver(database, resource);
  const double stated = resource.app_version ? resource.app_version->flops : 0;
  const double measured = resource.standing.measured_flops;
  // A host with its own app measures itself, and so can recover from a slow spell that got it refused.
  const bool trusts_host = measured == 0 || (release == nullptr && stated > 0);
  resource.flops = !trusts_host ? measured : stated > 0 ? stated : protocol::assumed_core_flops;
  return resource;
}

std::uint64_t usable_disk_bytes(const protocol::SchedulerRequest& request) {
  const auto usage = request.disk_usage.value_or(protocol::DiskUsage{});
  if (usage.project_share_bytes == 0) return request.host.disk_free_bytes;
  const auto unused_share =
      usage.project_share_bytes - std::min(usage.project_bytes, usage.project_share_bytes);
  return std::min(request.host.disk_free_bytes, unused_share);
}

std::vector<std::string> broken_rules(const Needs& needs, const Resource& resource, const Room& room) {
  auto broken = resource.bars;
  if (resource.device.gpu != nullptr) check_gpu_memory(broken, needs, *resource.device.gpu);
  require_bytes(broken, "host memory", needs.host_memory_bytes, room.memory_bytes);
  require_bytes(broken, "free disk", needs.disk_bytes, room.disk_bytes);
  const double wait_s = std::max(0.0, resource.demand.estimated_delay_s);
  const double finish_s = wait_s + needs.operations / resource.flops;
  if (finish_s > static_cast<double>(room.time_s)) {
    broken.push_back(
        fmt::format("deadline: needs a task done in {:.0f} min, would take {:.0f} min at {:.3g} GFLOP/s, "
                    "with {:.0f} min of waiting",
                    std::floor(static_cast<double>(room.time_s) / 60), std::ceil(finish_s / 60),
                    resource.flops / 1e9, wait_s / 60));
  }
  return broken;
}

}  // namespace pulsegrid::server
