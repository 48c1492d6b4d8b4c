#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "app/search/shape.hpp"

namespace pulsegrid::opencl {

/// The text of a program: kernel files, specialised by the definitions before them.
class Source {
 public:
  /// Starts with prelude.cl. Every kernel of the program has work-groups of this size.
  explicit Source(int group_size);

  /// Replaces any earlier definition. Floats keep their exact value.
  template <typename T>
  Source& define(std::string_view name, const T& value) {
    if constexpr (std::is_same_v<T, float>) {
      return add(fmt::format("#undef {0}\n#define {0} {1:a}f", name, value));
    } else if constexpr (std::is_integral_v<T>) {
      return add(fmt::format("#undef {0}\n#define {0} {1:d}", name, value));
    } else {
      return add(fmt::format("#undef {0}\n#define {0} {1}", name, value));
    }
  }

  Source& add(std::string_view text);
  Source& add_demodulation(const Shape& shape);

  /// For powers stored with bin k1 + rows * k2 at [k1 * pitch + k2].
  Source& add_harmonics(const Shape& shape, int rows, int pitch);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] int group_size() const { return group_size_; }

 private:
  int group_size_;
  std::string text_;
};

}  // namespace pulsegrid::opencl
