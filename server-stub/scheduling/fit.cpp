#include "server-stub/scheduling/fit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/protocol/names.hpp"
#include "common/text.hpp"

namespace pulsegrid::server {
namespace {

constexpr double min_opencl_version = 1.2;
constexpr std::size_t max_gpu_types = 8;
constexpr double assumed_flops = 1e9;
constexpr std::uint64_t mib = 1 << 20;

const protocol::AppVersion* newest_app_version(const protocol::SchedulerRequest& request,
                                               std::string_view type) {
  // Other platforms expect to download an app from the project.
  if (request.platform != protocol::anonymous_platform) return nullptr;
  const protocol::AppVersion* newest = nullptr;
  for (const auto& version : request.app_versions) {
    const bool matches = version.app_name == protocol::app_name &&
                         (version.coproc ? version.coproc->type : cpu_resource) == type;
    if (matches && (newest == nullptr || version.version_num > newest->version_num)) newest = &version;
  }
  return newest;
}

Resource make_resource(const protocol::SchedulerRequest& request, const protocol::Coproc* gpu) {
  Resource resource{.type = gpu == nullptr ? cpu_resource : gpu->type,
                    .demand = gpu == nullptr ? request.cpu_demand : gpu->demand,
                    .gpu = gpu};
  resource.app_version = newest_app_version(request, resource.type);
  const double flops = resource.app_version == nullptr ? 0 : resource.app_version->flops;
  resource.flops = flops > 0 ? flops : assumed_flops;
  return resource;
}

/// Need rounds up and supply down, so that a shortfall never prints as two equal numbers.
void require_bytes(std::vector<std::string>& broken, std::string_view what, std::uint64_t needed,
                   std::uint64_t actual) {
  if (actual >= needed) return;
  broken.push_back(fmt::format("{}: needs {} MiB, has {} MiB", what, (needed + mib - 1) / mib, actual / mib));
}

/// The number in "OpenCL 3.0 CUDA", or 0.
double opencl_version(const protocol::OpenclProperties& device) {
  const auto words = split_words(device.device_version);
  return words.size() >= 2 && words[0] == "OpenCL" ? parse_number(words[1]).value_or(0) : 0;
}

void check_gpu(std::vector<std::string>& broken, const Needs& needs, const protocol::Coproc& gpu) {
  if (!gpu.opencl || !(opencl_version(*gpu.opencl) >= min_opencl_version)) {
    broken.push_back(fmt::format("OpenCL version: needs {}, has {:.80}", min_opencl_version,
                                 gpu.opencl ? printable("\"" + gpu.opencl->device_version + "\"") : "none"));
  }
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

std::vector<Resource> list_resources(const protocol::SchedulerRequest& request) {
  std::vector<Resource> resources;
  for (const auto& gpu : request.coprocs) {
    if (gpu.count > 0 && resources.size() < max_gpu_types) resources.push_back(make_resource(request, &gpu));
  }
  resources.push_back(make_resource(request, nullptr));
  return resources;
}

std::uint64_t usable_disk_bytes(const protocol::SchedulerRequest& request) {
  const auto usage = request.disk_usage.value_or(protocol::DiskUsage{});
  if (usage.project_share_bytes == 0) return request.host.disk_free_bytes;
  const auto unused_share =
      usage.project_share_bytes - std::min(usage.project_bytes, usage.project_share_bytes);
  return std::min(request.host.disk_free_bytes, unused_share);
}

std::vector<std::string> broken_rules(const Needs& needs, const Resource& resource,
                                      std::uint64_t host_memory_bytes, std::uint64_t disk_bytes) {
  std::vector<std::string> broken;
  const auto* const version = resource.app_version;
  if (version == nullptr || version->version_num < protocol::app_version_num) {
    broken.push_back(
        fmt::format("app: needs {} version {} or later on the host, as pulsegrid-client provides, has {}",
                    protocol::app_name, protocol::app_version_num,
                    version == nullptr ? "none" : std::to_string(version->version_num)));
  }
  if (resource.gpu != nullptr) check_gpu(broken, needs, *resource.gpu);
  require_bytes(broken, "host memory", needs.host_memory_bytes, host_memory_bytes);
  require_bytes(broken, "free disk", needs.disk_bytes, disk_bytes);
  return broken;
}

}  // namespace pulsegrid::server
