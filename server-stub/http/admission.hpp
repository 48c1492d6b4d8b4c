#pragma once

#include <map>

#include "server-stub/http/http_server.hpp"

namespace pulsegrid::server {

/// Shares out connections, and the memory for their bodies. For one thread.
class Admission {
 public:
  /// Gives back what it stands for when it goes. It is null for a refusal.
  using Ticket = std::shared_ptr<void>;

  explicit Admission(const HttpLimits& limits) : limits_(limits) {}

  /// An empty address has no limit of its own.
  Ticket admit_connection(const std::string& address) {
    const auto known = by_address_.find(address);
    if (connections_ >= limits_.max_connections || (!address.empty() && known != by_address_.end() &&
                                                    known->second >= limits_.max_connections_per_address)) {
      return nullptr;
    }
    ++connections_;
    ++by_address_[address];
    return {this, [address](Admission* self) {
              --self->connections_;
              if (--self->by_address_[address] == 0) self->by_address_.erase(address);
            }};
  }

  /// Ordinary calls are small, and never wait for large ones.
  Ticket admit_body(std::uint64_t bytes) {
    constexpr std::uint64_t small_bytes = 128 << 10;
    const auto counted = bytes > small_bytes ? bytes : 0;
    if (body_bytes_ + counted > limits_.max_large_bodies_bytes) return nullptr;
    body_bytes_ += counted;
    return {this, [counted](Admission* self) { self->body_bytes_ -= counted; }};
  }

 private:
  HttpLimits limits_;
  int connections_ = 0;
  std::map<std::string, int> by_address_;
  std::uint64_t body_bytes_ = 0;
};

}  // namespace pulsegrid::server
