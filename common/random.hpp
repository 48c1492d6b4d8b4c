#pragma once

#include <cstddef>
#include <string>

namespace pulsegrid {

/// Two hexadecimal digits for each of `bytes` random bytes, fit for keys.
std::string random_hex(std::size_t bytes);

}  // namespace pulsegrid
