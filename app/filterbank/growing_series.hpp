#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "app/io/series_file.hpp"

namespace pulsegrid {

/// A .tim that is written a block at a time, under a hidden name until it is finished. It has 8 bits until a
/// sample needs more, and then 16. It keeps no descriptor open, as thousands grow at once.
class GrowingSeries {
 public:
  GrowingSeries(std::filesystem::path path, SeriesHeader header);
  GrowingSeries(const GrowingSeries&) = delete;
  GrowingSeries& operator=(const GrowingSeries&) = delete;
  ~GrowingSeries();

  void append(std::span<const std::int16_t> samples);
  void finish();

 private:
  void widen();
  void write(std::string_view bytes, int flags) const;

  std::filesystem::path path_;
  std::filesystem::path unfinished_;
  SeriesHeader header_;
  std::size_t samples_ = 0;
  bool wide_ = false;
};

}  // namespace pulsegrid
