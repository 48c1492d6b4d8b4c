#include "app/filterbank/growing_series.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "app/io/sigproc.hpp"
#include "common/error.hpp"
#include "common/files.hpp"

namespace pulsegrid {
namespace {

// The stored levels of zero. Pulses go upwards, so 8 bits leave more room there.
constexpr int narrow_zero = 96;
constexpr int wide_zero = 32768;

template <typename Level, typename Sample>
std::string stored_levels(std::span<const Sample> samples, int offset) {
  std::vector<Level> levels(samples.size());
  std::ranges::transform(samples, levels.begin(),
                         [offset](int sample) { return static_cast<Level>(sample + offset); });
  return {reinterpret_cast<const char*>(levels.data()), levels.size() * sizeof(Level)};
}

bool fit_eight_bits(std::span<const std::int16_t> samples) {
  std::uint16_t bits = 0;
  for (const std::int16_t sample : samples) bits |= static_cast<std::uint16_t>(sample + narrow_zero);
  return bits < 256;
}

}  // namespace

GrowingSeries::GrowingSeries(std::filesystem::path path, SeriesHeader header)
    : path_(std::move(path)),
      unfinished_(path_.parent_path() / ("." + path_.filename().string() + ".part")),
      header_(std::move(header)) {
  write(format_tim_header(header_, 8), O_CREAT | O_TRUNC);
}

GrowingSeries::~GrowingSeries() {
  std::error_code already_gone;
  std::filesystem::remove(unfinished_, already_gone);
}

void GrowingSeries::append(std::span<const std::int16_t> samples) {
  if (!wide_ && !fit_eight_bits(samples)) widen();
  write(wide_ ? stored_levels<std::uint16_t>(samples, wide_zero)
              : stored_levels<std::uint8_t>(samples, narrow_zero),
        O_APPEND);
  samples_ += samples.size();
}

void GrowingSeries::finish() {
  if (std::rename(unfinished_.c_str(), path_.c_str()) != 0)
    throw errno_error(ExitCode::cannot_write, path_.string(), "cannot write");
}

void GrowingSeries::widen() {
  const std::string narrow = read_file(unfinished_, samples_ + max_sigproc_header_bytes);
  const auto levels = std::span(reinterpret_cast<const std::uint8_t*>(narrow.data()), narrow.size());
  write(format_tim_header(header_, 16), O_TRUNC);
  constexpr std::size_t at_once = 1 << 20;
  for (auto rest = levels.last(std::min(samples_, levels.size())); !rest.empty();) {
    const auto piece = rest.first(std::min(at_once, rest.size()));
    write(stored_levels<std::uint16_t>(piece, wide_zero - narrow_zero), O_APPEND);
    rest = rest.subspan(piece.size());
  }
  wide_ = true;
}

void GrowingSeries::write(std::string_view bytes, int flags) const {
  const FileDescriptor file(::open(unfinished_.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | flags, 0666));
  if (!file || !write_all(file.get(), bytes))
    throw errno_error(ExitCode::cannot_write, path_.string(), "cannot write");
}

}  // namespace pulsegrid
