#pragma once

#include <algorithm>
#include <cstddef>

namespace pulsegrid {

/// Opens the library if need be. If it or the function is missing, that is ExitCode::no_device.
void* find_function(const char* library, const char* name);

template <std::size_t size>
struct Literal {
  constexpr Literal(const char (&literal)[size]) { std::copy_n(literal, size, text); }
  char text[size];
};

template <Literal library, Literal name, typename Function>
struct LateBound;

template <Literal library, Literal name, typename Result, typename... Args>
struct LateBound<library, name, Result(Args...)> {
  static Result call(Args... args) {
    static const auto function =
        reinterpret_cast<Result (*)(Args...)>(find_function(library.text, name.text));
    return function(args...);
  }
};

}  // namespace pulsegrid

/// Stands for a declared C function of a library that the program does not link.
#define PULSEGRID_LATE_BOUND(library, name) pulsegrid::LateBound<library, #name, decltype(::name)>::call
