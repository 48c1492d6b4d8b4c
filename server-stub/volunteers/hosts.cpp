#include "server-stub/volunteers/hosts.hpp"

namespace pulsegrid::server {
namespace {

// A host is not trusted to keep its description short.
constexpr std::size_t max_gpu_types = 8;
constexpr std::size_t max_label_bytes = 200;
constexpr std::size_t max_refusal_bytes = 4000;

std::string clipped(const std::string& text) { return text.substr(0, max_label_bytes); }

/// The host that a request comes from, or 0 for a new one.
Id find_host(Database& database, Id account_id, const protocol::SchedulerRequest& request) {
  if (request.host_id != 0) {
    // A number lower than the last means that the data folder was copied, so this is another machine.
    return database.value<Id>("SELECT id FROM hosts WHERE id = ? AND account_id = ? AND sequence_number <= ?",
                              request.host_id, account_id, request.sequence_number);
  }
  // The reply that assigned its id may have been lost.
  return database.value<Id>("SELECT max(id) FROM hosts WHERE account_id = ? AND cpid = ? AND cpid != ''",
                            account_id, clipped(request.host.cpid));
}

void record_device(Database& database, Id host_id, const Device& device) {
  const protocol::OpenclProperties none;
  const auto& opencl = device.gpu != nullptr && device.gpu->opencl ? *device.gpu->opencl : none;
  // Another card or driver has yet to prove itself, and is not to blame for the last one's failures.
  database.run(R"(UPDATE devices SET quota = 0, strikes = 0, streak = 0, flops = 0
                  WHERE host_id = ? AND type = ? AND (name, driver_version) != (?, ?))",
               host_id, device.type, device.name, device.driver_version);
  database.run(R"(
      INSERT INTO devices (host_id, type, count, name, opencl_version, driver_version, memory_bytes,
                           max_allocation_bytes, quota) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0)
      ON CONFLICT DO UPDATE
      SET (count, name, opencl_version, driver_version, memory_bytes, max_allocation_bytes) =
          (?3, ?4, ?5, ?6, ?7, ?8))",
               host_id, device.type, device.count, device.name, clipped(opencl.device_version),
               device.driver_version, opencl.global_memory_bytes, opencl.max_allocation_bytes);
}

void record_devices(Database& database, Id host_id, const std::vector<Device>& devices) {
  for (const auto& type :
       database.column<std::string>("SELECT type FROM devices WHERE host_id = ?", host_id)) {
    if (std::ranges::count(devices, type, &Device::type) > 0) continue;
    // The record of one that is gone stays, so that hiding a GPU for a call does not clear its strikes.
    database.run("UPDATE devices SET count = 0 WHERE host_id = ? AND type = ?", host_id, type);
    database.run("DELETE FROM devices WHERE host_id = ? AND type = ? AND quota + strikes = 0", host_id, type);
  }
  for (const auto& device : devices) record_device(database, host_id, device);
}

}  // namespace

std::vector<Device> list_devices(const protocol::SchedulerRequest& request) {
  std::vector<Device> devices;
  for (const auto& gpu : request.coprocs) {
    const auto type = clipped(gpu.type);
    if (gpu.count <= 0 || type.empty() || type == cpu_resource || devices.size() == max_gpu_types ||
        std::ranges::count(devices, type, &Device::type) > 0) {
      continue;
    }
    const bool has_opencl_name = gpu.opencl && !gpu.opencl->name.empty();
    devices.push_back({type, gpu.count, clipped(has_opencl_name ? gpu.opencl->name : gpu.name),
                       gpu.opencl ? clipped(gpu.opencl->driver_version) : "", &gpu});
  }
  devices.push_back({cpu_resource, std::max(1, request.host.cpu_count), clipped(request.host.cpu_model)});
  return devices;
}

std::optional<Host> record_host(Database& database, Id account_id, const protocol::SchedulerRequest& request,
                                UnixTime now) {
  Id id = find_host(database, account_id, request);
  const bool is_newly_assigned = id == 0 || request.host_id == 0;
  if (id == 0) {
    if (database.value<int>(
            "SELECT count(*) FROM hosts WHERE account_id = ? AND created > ? AND valid_tasks = 0", account_id,
            now - day_s) >= max_unproven_hosts) {
      return std::nullopt;
    }
    id = database.insert("INSERT INTO hosts (account_id, created) VALUES (?, ?)", account_id, now);
  }

  const auto& info = request.host;
  // Setting it to what it is would still write the index.
  database.run("UPDATE hosts SET cpid = ?1 WHERE id = ?2 AND cpid != ?1", clipped(info.cpid), id);
  // A client counts from 0 again when it is given an id.
  database.run(R"(UPDATE hosts SET sequence_number = ?, name = ?, system = ?, memory_bytes = ?,
                    disk_free_bytes = ?, last_contact = ? WHERE id = ?)",
               is_newly_assigned ? 0 : request.sequence_number, clipped(info.domain_name),
               clipped(info.os_name + " " + info.os_version), info.memory_bytes, info.disk_free_bytes, now,
               id);
  record_devices(database, id, list_devices(request));
  return Host{id, account_id, is_newly_assigned};
}

void record_refusal(Database& database, const Host& host, const std::string& reason) {
  database.run("UPDATE hosts SET last_refusal = ? WHERE id = ?", reason.substr(0, max_refusal_bytes),
               host.id);
}

}  // namespace pulsegrid::server
