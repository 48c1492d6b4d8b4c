#include "client/scheduler/assignment.hpp"

#include <algorithm>
#include <set>

#include "client/running/slot.hpp"
#include "client/scheduler/command_line.hpp"
#include "client/transfers/web_address.hpp"
#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/protocol/names.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_files = 256;
constexpr std::uint64_t max_input_bytes = std::uint64_t{2} << 30;
constexpr double max_operations = 1e24;
constexpr std::size_t max_token_bytes = 4096;

template <typename... Args>
void require(bool holds, fmt::format_string<Args...> reason, Args&&... args) {
  if (!holds) throw Error(ExitCode::bad_input, reason, std::forward<Args>(args)...);
}

const std::string& safe_name(const std::string& name) {
  require(protocol::is_safe_file_name(name), "\"{}\" is not a safe name", name);
  return name;
}

template <typename Named>
const Named& described(const std::vector<Named>& items, const std::string& name) {
  const auto found = std::ranges::find(items, safe_name(name), &Named::name);
  require(found != items.end(), "the reply does not describe {}", name);
  return *found;
}

TaskFile named_file(const protocol::FileRef& reference, const std::vector<std::string>& urls) {
  const auto& open_name = safe_name(reference.open_name.empty() ? reference.file_name : reference.open_name);
  require(!Slot::reserves(open_name), "the name {} is reserved", open_name);
  const auto url = std::ranges::find_if(urls, is_web_address);
  require(url != urls.end(), "{} has no http or https address", reference.file_name);
  return {.name = reference.file_name, .open_name = open_name, .url = *url};
}

TaskFile vetted_input(const protocol::FileRef& reference, const protocol::FileInfo& info) {
  auto file = named_file(reference, info.urls);
  require(info.bytes <= max_input_bytes, "{} has {} bytes, and the limit is {}", info.name, info.bytes,
          max_input_bytes);
  require(is_md5(info.md5), "{} has no valid MD5", info.name);
  file.bytes = info.bytes;
  file.md5 = info.md5;
  return file;
}

TaskFile vetted_output(const protocol::FileRef& reference, const protocol::FileInfo& info) {
  auto file = named_file(reference, info.upload_urls);
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  require(info.upload_token.size() <= max_token_bytes && std::ranges::all_of(info.upload_token, is_ascii),
          "{} has no valid upload token", info.name);
  file.max_bytes = info.max_bytes;
  file.upload_token = info.upload_token;
  return file;
}

void require_distinct_names(const Task& task) {
  std::set<std::string> open_names;
  std::set<std::string> output_names;
  for (const auto* files : {&task.inputs, &task.outputs}) {
    for (const auto& file : *files) {
      require(open_names.insert(file.open_name).second, "two of its files are called {}", file.open_name);
    }
  }
  for (const auto& file : task.outputs) {
    require(output_names.insert(file.name).second, "two of its outputs are called {}", file.name);
  }
}

std::string gpu_type_for(const std::string& plan_class) {
  if (plan_class.empty()) return {};
  const auto* const vendor =
      std::ranges::find(protocol::gpu_vendors, plan_class, &protocol::GpuVendor::plan_class);
  require(vendor != protocol::gpu_vendors.end(), "this client has no app of plan class \"{}\"", plan_class);
  return std::string(vendor->type);
}

}  // namespace

Task vetted_task(const protocol::Task& offer, const protocol::SchedulerReply& reply) {
  const auto& unit = described(reply.work_units, offer.work_unit_name);
  require(unit.app_name == protocol::app_name, "it is for the app \"{}\", and this client runs only {}",
          unit.app_name, protocol::app_name);
  require(unit.inputs.size() + offer.outputs.size() <= max_files, "it has more than {} files", max_files);

  Task task{
      .name = safe_name(offer.name),
      .work_unit_name = unit.name,
      .gpu_type = gpu_type_for(offer.plan_class),
      .deadline_unix_s = offer.deadline_unix_s,
      .operations = unit.estimated_operations > 0 ? std::min(unit.estimated_operations, max_operations) : 0};
  for (const auto& file : unit.inputs)
    task.inputs.push_back(vetted_input(file, described(reply.files, file.file_name)));
  for (const auto& file : offer.outputs)
    task.outputs.push_back(vetted_output(file, described(reply.files, file.file_name)));
  require_distinct_names(task);
  task.arguments = vetted_arguments(unit.command_line, task);
  return task;
}

}  // namespace pulsegrid::client
