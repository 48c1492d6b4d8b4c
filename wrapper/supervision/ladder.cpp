#include "wrapper/supervision/ladder.hpp"

#include <array>

namespace pulsegrid::wrapper {

std::string_view describe(Rung rung) {
  constexpr std::array descriptions{"as usual", "with smaller batches", "with the clfft backend",
                                    "on the CPU"};
  return descriptions.at(static_cast<std::size_t>(rung));
}

std::optional<std::chrono::milliseconds> Ladder::note_failure() {
  constexpr std::chrono::milliseconds first_delay(50);
  if (restarts_ == max_restarts) return std::nullopt;
  if (restarts_ > 0 && rung_ != Rung::cpu) rung_ = static_cast<Rung>(static_cast<int>(rung_) + 1);
  return first_delay * (1 << restarts_++);
}

}  // namespace pulsegrid::wrapper
