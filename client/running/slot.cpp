#include "client/running/slot.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "client/running/mapped_file.hpp"
#include "common/error.hpp"
#include "common/protocol/names.hpp"
#include "common/protocol/xml.hpp"

namespace pulsegrid::client {
namespace {

namespace fs = std::filesystem;

constexpr const char* init_data_name = "init_data.xml";
constexpr const char* stderr_name = "stderr.txt";
constexpr const char* finish_name = "boinc_finish_called";
constexpr const char* postponement_name = "boinc_temporary_exit";

constexpr double checkpoint_period_s = 10;
constexpr double longest_postponement_s = 86400;
constexpr std::size_t room_for_note_bytes = 1024;

}  // namespace

bool Slot::reserves(std::string_view name) {
  return name == init_data_name || name == stderr_name || name.starts_with("boinc_") ||
         name.starts_with("pulsegrid_checkpoint");
}

// Each run gets these files afresh, so they need not survive a power cut, and a sync would delay the start.
void Slot::prepare(const Processor& processor) const {
  fs::create_directories(path_);
  for (const char* name : {finish_name, postponement_name}) fs::remove(path_ / name);
  for (const auto& file : task_.inputs) write_link(file.open_name, folder_.input(task_, file));
  for (const auto& file : task_.outputs) write_link(file.open_name, folder_.output(task_, file));
  write_file_unsynced(path_ / init_data_name, init_data(processor), 0600);
}

void Slot::write_link(const std::string& open_name, const fs::path& target) const {
  write_file_unsynced(path_ / open_name,
                      fmt::format("<soft_link>{}</soft_link>\n", target.lexically_relative(path_).string()),
                      0600);
}

// BOINC adds the account key, which our app has no use for.
std::string Slot::init_data(const Processor& processor) const {
  const protocol::ClientVersion version;
  protocol::XmlWriter document;
  document.group("app_init_data", [&](protocol::XmlWriter& xml) {
    xml.field("major_version", version.major);
    xml.field("minor_version", version.minor);
    xml.field("release", version.release);
    xml.field("app_version", protocol::app_version_num);
    xml.field("app_name", protocol::app_name);
    xml.field("project_dir", folder_.project_folder(task_.project_id).string());
    xml.field("boinc_dir", folder_.root().string());
    xml.field("wu_name", task_.work_unit_name);
    xml.field("result_name", task_.name);
    xml.field("shm_key", -1);
    xml.field("slot", task_.id);
    xml.field("client_pid", ::getpid());
    xml.field("wu_cpu_time", task_.progress.checkpoint_cpu_time_s);
    xml.field("starting_elapsed_time", task_.elapsed_time_s);
    xml.field("checkpoint_period", checkpoint_period_s);
    xml.field("computation_deadline", task_.deadline_unix_s);
    xml.field("gpu_type", processor.gpu_type);
    xml.field("gpu_device_num", processor.device_num);
    xml.field("gpu_opencl_dev_index", processor.opencl_index);
    xml.field("gpu_usage", processor.gpu_type.empty() ? 0 : 1);
    xml.field("ncpus", processor.cpu_count);
  });
  return document.text();
}

FileDescriptor Slot::open_stderr() const {
  const auto path = path_ / stderr_name;
  FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!file) throw errno_error(ExitCode::cannot_write, path.string(), "cannot open");
  return file;
}

bool Slot::has_finished() const {
  int status = -1;
  return std::ifstream(path_ / finish_name) >> status && status == 0;
}

std::optional<Postponement> Slot::postponement() const {
  std::ifstream file(path_ / postponement_name);
  Postponement request;
  if (!(file >> request.delay_s >> std::ws) || !std::getline(file, request.reason)) return std::nullopt;
  request.delay_s = std::clamp(request.delay_s, 0.0, longest_postponement_s);
  return request;
}

std::string Slot::stderr_tail() const {
  if (!fs::exists(path_ / stderr_name)) return {};
  const MappedFile file(path_ / stderr_name);
  const auto tail =
      file.bytes().last(std::min(file.bytes().size(), protocol::max_stderr_bytes - room_for_note_bytes));
  return {tail.begin(), tail.end()};
}

}  // namespace pulsegrid::client
