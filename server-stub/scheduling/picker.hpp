#pragma once

// Which work unit of a queue a device gets next. Second opinions come first, and go to another account and,
// if one is at hand, another vendor's GPU.

#include "server-stub/volunteers/hosts.hpp"

namespace pulsegrid::server {

/// A host gets no third try at a work unit within this time, so one broken host cannot get it set aside.
inline constexpr UnixTime retry_pause_s = hour_s;

/// How long a vendor counts as active after one of its GPUs asks for work, and the longest that a work unit
/// waits for one.
inline constexpr UnixTime vendor_patience_s = day_s;

class Picker {
 public:
  Picker(Database& database, const Host& host, const Device& device, UnixTime now);

  /// 0 if there is none that this device may have.
  Id next_work_unit(Id queue_id);

  /// Why the last work unit that was passed over is not for this device.
  [[nodiscard]] const char* why_withheld() const { return why_withheld_; }

 private:
  /// A place in the index of waiting work units.
  struct Place {
    std::string vendor;
    Id account_id = 0;
    Id id = 0;
  };

  Id next_second_opinion(Id queue_id);
  Id next_fresh(Id queue_id);
  /// Moves to the first entry after `place`, if there is one.
  bool advance(Id queue_id, Place& place);
  /// If the work unit there awaits another vendor, moves past all that do.
  bool skips_for_another_vendor(Place& place);
  bool may_have(Id work_unit_id);

  Database& database_;
  Host host_;
  std::string type_;
  UnixTime now_;
  const char* why_withheld_;
};

/// Notes that an account has a GPU that could confirm other vendors' results.
void note_active_vendor(Database& database, const Host& host, const Device& device, UnixTime now);

/// Opens work units that have waited too long for another vendor to all, a bounded number at a time.
void end_vendor_waits(Database& database, UnixTime now);

}  // namespace pulsegrid::server
