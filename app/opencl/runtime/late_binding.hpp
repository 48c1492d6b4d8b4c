#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace pulsegrid {

/// Opens the library if need be, preferring an app bundle's copy. If it or the function is missing, that is
/// ExitCode::no_device.
void* find_function(const char* library, const char* name);

/// For crash reports.
inline std::atomic<const char*> last_late_bound_call = "";

template <std::size_t size>
struct Literal {
  constexpr Literal(const char (&literal)[size]) { std::copy_n(literal, size, text); }
  char text[size];
};

template <Literal library>
void* in_library(const char* name) {
  return find_function(library.text, name);
}

template <void* (*find)(const char*), Literal name, typename Function>
struct LateBound;

template <void* (*find)(const char*), Literal name, typename Result, typename... Args>
struct LateBound<find, name, Result(Args...)> {
  static Result call(Args... args) {
    last_late_bound_call.store(name.text, std::memory_order_relaxed);
    static const auto function = reinterpret_cast<Result (*)(Args...)>(find(name.text));
    return function(args...);
  }
};

}  // namespace pulsegrid

/// Stands for a declared C function of a library that the program does not link.
#define PULSEGRID_LATE_BOUND(library, name) \
  pulsegrid::LateBound<pulsegrid::in_library<library>, #name, decltype(::name)>::call
