#include "server-stub/volunteers/hosts.hpp"

#include "server-stub/scheduling/fit.hpp"

namespace pulsegrid::server {
namespace {

// A host is not trusted to keep its description short.
constexpr int max_devices = 16;
constexpr std::size_t max_label_bytes = 200;
constexpr std::size_t max_list_bytes = 8000;

std::string label(const std::string& text) { return text.substr(0, max_label_bytes); }

/// The host that a request comes from, or 0 for a new one.
Id find_host(Database& database, Id account_id, const protocol::SchedulerRequest& request) {
  if (request.host_id != 0) {
    // A number lower than the last means that the data folder was copied, so this is another machine.
    return database.value<Id>("SELECT id FROM hosts WHERE id = ? AND account_id = ? AND sequence_number <= ?",
                              request.host_id, account_id, request.sequence_number);
  }
  // The reply that assigned its id may have been lost.
  return database.value<Id>("SELECT max(id) FROM hosts WHERE account_id = ? AND cpid = ? AND cpid != ''",
                            account_id, label(request.host.cpid));
}

void record_devices(Database& database, Id host_id, const protocol::SchedulerRequest& request) {
  database.run("DELETE FROM devices WHERE host_id = ?", host_id);
  int position = 0;
  const auto add = [&](const std::string& type, int count, const protocol::OpenclProperties& device) {
    if (position == max_devices) return;
    database.run("INSERT INTO devices VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", host_id, position++,
                 label(type), count, label(device.name), label(device.device_version),
                 label(device.driver_version), device.extensions.substr(0, max_list_bytes),
                 device.global_memory_bytes, device.max_allocation_bytes, device.compute_units);
  };
  for (const auto& gpu : request.coprocs) {
    add(gpu.type, gpu.count, gpu.opencl.value_or(protocol::OpenclProperties{.name = gpu.name}));
  }
  for (const auto& cpu : request.host.opencl_cpus) add(cpu_resource, 1, cpu.device);
}

}  // namespace

Host record_host(Database& database, Id account_id, const protocol::SchedulerRequest& request, UnixTime now) {
  Id id = find_host(database, account_id, request);
  const bool is_newly_assigned = id == 0 || request.host_id == 0;
  if (id == 0) id = database.insert("INSERT INTO hosts (account_id) VALUES (?)", account_id);

  const auto& info = request.host;
  // A client counts from 0 again when it is given an id.
  database.run(R"(UPDATE hosts SET cpid = ?, sequence_number = ?, name = ?, system = ?, cpu_model = ?,
                    cpu_count = ?, memory_bytes = ?, disk_free_bytes = ?, last_contact = ? WHERE id = ?)",
               label(info.cpid), is_newly_assigned ? 0 : request.sequence_number, label(info.domain_name),
               label(info.os_name + " " + info.os_version), label(info.cpu_model), info.cpu_count,
               info.memory_bytes, info.disk_free_bytes, now, id);
  record_devices(database, id, request);
  return {id, account_id, is_newly_assigned};
}

void record_refusal(Database& database, const Host& host, const std::string& reason) {
  database.run("UPDATE hosts SET last_refusal = ? WHERE id = ?", reason.substr(0, max_list_bytes), host.id);
}

}  // namespace pulsegrid::server
