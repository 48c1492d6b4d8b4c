#include "app/filterbank/filterbank_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "app/search/shape.hpp"
#include "common/blaming.hpp"
#include "common/hash.hpp"

namespace pulsegrid {
namespace {

/// Vector loads may run this far past the last sample.
constexpr std::size_t read_slack_bytes = 64;

std::string_view read_at(const FileDescriptor& file, const std::filesystem::path& path, std::size_t offset,
                         std::size_t bytes, std::string& buffer) {
  buffer.resize(std::max(buffer.size(), bytes + read_slack_bytes));
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        ::pread(file.get(), &buffer[done], bytes - done, static_cast<off_t>(offset + done)));
    if (count < 0) throw errno_error(ExitCode::bad_input, path.string(), "cannot read");
    if (count == 0) throw Error(ExitCode::bad_input, "{}: it shrank while it was read", path.string());
    done += static_cast<std::size_t>(count);
  }
  return {buffer.data(), bytes};
}

}  // namespace

FilterbankFile::FilterbankFile(const std::filesystem::path& path)
    : path_(path), file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status {};
  if (!file_ || ::fstat(file_.get(), &status) != 0)
    throw errno_error(ExitCode::bad_input, path.string(), "cannot open");
  const auto length = static_cast<std::size_t>(status.st_size);
  std::string buffer;
  const auto start = read_at(file_, path, 0, std::min(length, max_sigproc_header_bytes), buffer);
  blaming(path, [&] {
    if (start.starts_with("\x1F\x8B"))
      throw Error(ExitCode::bad_input, "it is compressed; run gunzip on it first");
    header_ = parse_sigproc_header(start);
    if (header_.is_series()) throw Error(ExitCode::bad_input, "it is a time series, not a filterbank");
    if (header_.spectrum_values() * header_.bits % 8 != 0) {
      throw Error(ExitCode::bad_input, "a spectrum of {} samples of {} bits does not fill whole bytes",
                  header_.spectrum_values(), header_.bits);
    }
    spectra_ = header_.spectra_in(length);
    require_within("its number of spectra", static_cast<double>(spectra_), min_samples, 1LL << 32);
  });
  is_signed_ = header_.is_signed(start.substr(header_.bytes));
  identity_ = sha256_hex(
      fmt::format("{} {} {} {}", sha256_hex(start), length, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
}

std::string_view FilterbankFile::read(std::size_t first, std::size_t count, std::string& buffer) const {
  return read_at(file_, path_, header_.bytes + first * spectrum_bytes(), count * spectrum_bytes(), buffer);
}

void FilterbankFile::unpack(std::string_view stored, std::span<float> powers) const {
  // Of four IFs, the last two are the cross products of the polarisations, which hold no power.
  const std::size_t summed = header_.ifs == 4 ? 2 : header_.ifs;
  const std::size_t count = channels();
  unpack_samples(stored, header_.bits, is_signed_, powers.first(summed * count));
  for (std::size_t other = 1; other < summed; ++other) {
    for (std::size_t channel = 0; channel < count; ++channel)
      powers[channel] += powers[other * count + channel];
  }
}

}  // namespace pulsegrid
