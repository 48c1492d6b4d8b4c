#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "app/io/sigproc.hpp"
#include "common/files.hpp"

namespace pulsegrid {

/// An open SIGPROC filterbank. Opening it checks the header against the file. Threads may share it.
class FilterbankFile {
 public:
  explicit FilterbankFile(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const SigprocHeader& header() const { return header_; }
  [[nodiscard]] std::size_t spectra() const { return spectra_; }
  [[nodiscard]] std::size_t channels() const { return header_.channels_mhz.size(); }
  [[nodiscard]] double sample_time_s() const { return header_.description.sample_time_s; }
  [[nodiscard]] bool is_signed() const { return is_signed_; }
  [[nodiscard]] std::size_t spectrum_bytes() const { return header_.spectrum_values() * header_.bits / 8; }

  /// Changes when the file does: a digest of its first 2 MB, its length and the time it was last written.
  [[nodiscard]] const std::string& identity() const { return identity_; }

  /// The stored bytes of `count` spectra, which live in `buffer`.
  std::string_view read(std::size_t first, std::size_t count, std::string& buffer) const;

  /// Unpacks the spectrum that `stored` starts with, summing its IFs. `powers` needs room for
  /// header().spectrum_values(), of which the first channels() are the result.
  void unpack(std::string_view stored, std::span<float> powers) const;

 private:
  std::filesystem::path path_;
  FileDescriptor file_;
  SigprocHeader header_;
  std::size_t spectra_ = 0;
  bool is_signed_ = false;
  std::string identity_;
};

}  // namespace pulsegrid
