#pragma once

#include <memory>

#include "common/process.hpp"

namespace pulsegrid::server::load {

/// A bare connection to a port on loopback, so that its user controls every byte. A failure throws Error.
class Wire {
 public:
  explicit Wire(std::uint16_t port);

  void send(std::string_view bytes) const;
  /// Reads to the end of the connection, or until the text ends with `last`.
  [[nodiscard]] std::string receive(std::string_view last = {}) const;
  /// The body of the answer to a request such as "GET /", whose status must be 200.
  std::string exchange(std::string_view line, std::string_view body = {}) const;

 private:
  bool read_more(std::string& text) const;

  FileDescriptor socket_;
};

/// `pulsegrid-server serve`, which is killed with this object.
struct ServerProcess {
  /// Returns once it listens.
  ServerProcess(const std::string& program, const std::string& folder);

  std::unique_ptr<Process> process;
  std::uint16_t port = 0;
};

}  // namespace pulsegrid::server::load
