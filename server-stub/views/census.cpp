#include "server-stub/views/census.hpp"

#include <fmt/core.h>

#include <map>

#include "server-stub/views/privacy.hpp"

namespace pulsegrid::server::views {
namespace {

constexpr std::string_view is_not_banned =
    "NOT EXISTS (SELECT 1 FROM bans WHERE kind = 'account' AND subject = CAST(accounts.id AS TEXT))";

std::vector<DeviceStatus> list_devices(Database& database, Id host_id) {
  auto rows = database.query(R"(
      SELECT type, count, name, opencl_version, driver_version, memory_bytes, max_allocation_bytes, quota
      FROM devices WHERE host_id = ? AND count > 0 ORDER BY type = 'CPU', type)",
                             host_id);
  std::vector<DeviceStatus> devices;
  for (DeviceStatus device;
       rows.next(device.type, device.count, device.name, device.opencl_version, device.driver_version,
                 device.memory_bytes, device.max_allocation_bytes, device.earned_quota);) {
    devices.push_back(device);
  }
  return devices;
}

HostStatus load_host(Database& database, Id id) {
  HostStatus host{.id = id, .devices = list_devices(database, id)};
  database
      .query(R"(SELECT h.name, a.id, a.name, system, memory_bytes, last_contact,
                  (SELECT count(*) FROM tasks WHERE host_id = h.id AND state = 'running'),
                  h.valid_tasks, h.credit, last_refusal
                FROM hosts h JOIN accounts a ON a.id = account_id WHERE h.id = ?)",
             id)
      .next(host.name, host.account_id, host.user, host.system, host.memory_bytes, host.last_contact_unix_s,
            host.running_tasks, host.valid_tasks, host.credit, host.last_refusal);
  return host;
}

}  // namespace

Census take_census(Database& database, UnixTime now) {
  Census census;
  database
      .query(
          "SELECT (SELECT count(*) FROM accounts), count(*), sum(last_contact > ?), total(credit) FROM hosts",
          now - active_for_s)
      .next(census.accounts, census.hosts, census.active_hosts, census.credit);
  return census;
}

std::vector<HostStatus> list_hosts(Database& database, HostOrder order, std::int64_t limit) {
  const auto ids =
      database.column<Id>(fmt::format("SELECT id FROM hosts ORDER BY {} DESC, id LIMIT ?",
                                      order == HostOrder::latest_call ? "last_contact" : "credit"),
                          limit);
  std::vector<HostStatus> hosts;
  hosts.reserve(ids.size());
  for (const Id id : ids) hosts.push_back(load_host(database, id));
  return hosts;
}

std::string vendor_of(std::string_view type) {
  return type == "NVIDIA" ? "NVIDIA" : type == "ATI" ? "AMD" : type == "intel_gpu" ? "Intel" : "other";
}

std::vector<GpuModel> list_gpu_models(Database& database, UnixTime now) {
  // No machine has more cards of one type, and a false claim should not top the list.
  constexpr int max_cards = 64;
  auto rows =
      database.query(R"(SELECT type, d.name, min(count, ?) FROM devices d JOIN hosts h ON h.id = host_id
                                WHERE type != 'CPU' AND count > 0 AND last_contact > ?)",
                     max_cards, now - active_for_s);
  // GROUP BY would sort every device, which is slower.
  std::map<std::pair<std::string, std::string>, std::int64_t> cards;
  std::pair<std::string, std::string> model;
  for (std::int64_t count = 0; rows.next(model.first, model.second, count);) cards[model] += count;
  std::vector<GpuModel> models;
  models.reserve(cards.size());
  for (const auto& [key, count] : cards) models.push_back({key.first, key.second, count});
  std::ranges::stable_sort(models, std::greater(), &GpuModel::cards);
  return models;
}

std::vector<Leader> list_leaders(Database& database, std::int64_t limit) {
  auto rows = database.query(fmt::format(R"(
      SELECT id, (SELECT count(*) FROM hosts WHERE account_id = a.id), credit
      FROM (SELECT id, credit FROM accounts WHERE credit > 0 AND {} ORDER BY credit DESC, id LIMIT ?) a
      ORDER BY credit DESC, id)",
                                         is_not_banned),
                             limit);
  std::vector<Leader> leaders;
  for (Leader leader; rows.next(leader.account_id, leader.hosts, leader.credit);) leaders.push_back(leader);
  return leaders;
}

std::string public_account_name(Database& database, Id account_id) {
  const auto name = database.value<std::string>(
      fmt::format("SELECT name FROM accounts WHERE id = ? AND {}", is_not_banned), account_id);
  const auto hosts = database.column<std::string>("SELECT name FROM hosts WHERE account_id = ?", account_id);
  return public_name(mentions_host(name, hosts) ? "" : name, fmt::format("Volunteer {}", account_id));
}

}  // namespace pulsegrid::server::views
