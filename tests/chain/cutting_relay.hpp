#pragma once

#include <sys/socket.h>

#include <atomic>
#include <list>
#include <random>

#include "tests/support/loopback_server.hpp"

namespace pulsegrid::test {

/// Passes connections on to another port of 127.0.0.1, and cuts each after a seeded number of bytes.
class CuttingRelay {
 public:
  CuttingRelay(unsigned seed, std::size_t most_bytes) : random_(seed), most_bytes_(most_bytes) {}

  [[nodiscard]] const std::string& url() const { return listener_.url(); }

  std::atomic<int> target_port = 0;
  std::atomic<int> cuts = 0;
  std::atomic<int> resumed_downloads = 0;

 private:
  void relay(int client, std::size_t bytes_left, const std::stop_token& stop);

  std::mt19937 random_;
  std::size_t most_bytes_;
  std::list<std::jthread> threads_;
  LoopbackListener listener_{[this](FileDescriptor client) {
    threads_.emplace_back(
        [this, client = std::move(client), bytes = random_() % most_bytes_](const std::stop_token& stop) {
          relay(client.get(), bytes, stop);
          ::shutdown(client.get(), SHUT_RDWR);
        });
  }};
};

}  // namespace pulsegrid::test
