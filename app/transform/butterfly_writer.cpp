#include "app/transform/butterfly_writer.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <vector>

// Decimation in time, on symbols. A constant factor is carried beside its variable until a sum absorbs it
// into a fused multiply-add (Linzer and Feig's scaling), and zeros vanish as they are met.

namespace pulsegrid {
namespace {

constexpr double exact = 1e-12;

/// factor * name
struct Term {
  std::string name;
  double factor = 0;

  [[nodiscard]] bool is_zero() const { return std::abs(factor) < exact; }
  [[nodiscard]] bool is_unit() const { return std::abs(std::abs(factor) - 1) < exact; }
  Term operator*(double scale) const { return {name, factor * scale}; }
  Term operator-() const { return {name, -factor}; }
};

struct Complex {
  Term re;
  Term im;

  Complex operator*(double scale) const { return {re * scale, im * scale}; }
  [[nodiscard]] Complex conjugate() const { return {re, -im}; }
  [[nodiscard]] Complex times_i() const { return {-im, re}; }
};

using Sequence = std::vector<Complex>;

std::string constant(double value) { return fmt::format("splat({:.9e}f)", value); }

class Writer {
 public:
  explicit Writer(bool real) : real_(real) {}

  Sequence transform(Sequence x, const std::optional<Complex>& twiddle) {
    const int size = static_cast<int>(x.size());
    if (twiddle && size % 2 == 1) {
      for (int m = 1; m < size; ++m) x[m] = multiply_add(power(*twiddle, m), x[m], {});
      return transform(x, std::nullopt);
    }
    if (size == 1) return x;

    int prime = 2;
    while (size % prime != 0) ++prime;
    const int part_size = size / prime;
    std::vector<Sequence> parts(prime);
    for (int m = 0; m < size; ++m) parts[m % prime].push_back(x[m]);
    for (auto& part : parts)
      part = transform(part, twiddle ? std::optional(power(*twiddle, 2)) : std::nullopt);

    for (int k = 0; k < (real_ ? part_size / 2 + 1 : part_size); ++k) {
      Sequence column;
      for (int j = 0; j < prime; ++j)
        column.push_back(twiddle ? parts[j][k] : rotate(parts[j][k], j * k, size));
      column =
          twiddle ? twiddled_pair(column[0], column[1], rotate(*twiddle, k, size)) : prime_transform(column);
      for (int j = 0; j < prime; ++j) {
        const int frequency = k + j * part_size;
        if (real_) x[(size - frequency) % size] = column[j].conjugate();
        x[frequency] = column[j];
      }
    }
    return x;
  }

  void assign(const std::string& target, const Term& value) {
    const std::string text = value.is_zero() ? constant(0)
                             : value.is_unit() && value.factor > 0
                                 ? value.name
                                 : emit(constant(value.factor) + " * " + value.name);
    assignments_ += fmt::format("{} = {};\n", target, text);
  }

  Term read(const std::string& source) { return {emit(source), 1}; }

  [[nodiscard]] std::string text() const { return statements_ + assignments_; }

 private:
  /// Names an expression, once however often it is asked for.
  std::string emit(const std::string& expression) {
    const auto [entry, is_new] = names_.try_emplace(expression, fmt::format("t{}", names_.size()));
    if (is_new) statements_ += fmt::format("const real {} = {};\n", entry->second, expression);
    return entry->second;
  }

  Term add(Term base, Term other) {
    if (base.is_zero() || other.is_zero()) return base.is_zero() ? other : base;
    const auto merit = [](const Term& term) {
      return term.is_unit() ? 100 + term.factor : std::abs(term.factor);
    };
    if (merit(other) > merit(base) + exact) std::swap(base, other);
    const Term ratio = other * (1 / base.factor);
    if (ratio.is_unit())
      return {emit(base.name + (ratio.factor > 0 ? " + " : " - ") + other.name), base.factor};
    if (base.is_unit() && base.factor < 0) {
      return {emit(fmt::format("msub({}, {}, {})", constant(other.factor), other.name, base.name)), 1};
    }
    return {emit(fmt::format("mad({}, {}, {})", constant(ratio.factor), other.name, base.name)), base.factor};
  }

  Complex add(const Complex& a, const Complex& b) { return {add(a.re, b.re), add(a.im, b.im)}; }

  /// The same value with a factor of 1, -1 or 0.
  Term unit(const Term& term) {
    if (term.is_unit() || term.is_zero()) return term;
    return {emit(constant(std::abs(term.factor)) + " * " + term.name), std::copysign(1.0, term.factor)};
  }

  Term multiply_add(Term a, Term b, Term c) {
    if (a.is_zero() || b.is_zero()) return c;
    a = unit(a), b = unit(b), c = unit(c);
    const double sign = a.factor * b.factor;
    if (c.is_zero()) return {emit(a.name + " * " + b.name), sign};
    const char* const operation = sign * c.factor > 0 ? "mad" : sign > 0 ? "msub" : "nmad";
    return {emit(fmt::format("{}({}, {}, {})", operation, a.name, b.name, c.name)), std::max(sign, c.factor)};
  }

  Complex multiply_add(const Complex& a, const Complex& b, const Complex& c) {
    return {multiply_add(-a.im, b.im, multiply_add(a.re, b.re, c.re)),
            multiply_add(a.im, b.re, multiply_add(a.re, b.im, c.im))};
  }

  Complex power(const Complex& base, int exponent) {
    if (exponent == 1) return base;
    if (exponent % 2 == 1) return multiply_add(power(base, exponent / 2), power(base, exponent / 2 + 1), {});
    const Complex root = power(base, exponent / 2);
    const Term half = multiply_add(root.re, root.im, {});
    return {multiply_add(-root.im, root.im, multiply_add(root.re, root.re, {})), add(half, half)};
  }

  /// z * exp(-2 pi i step / steps)
  Complex rotate(const Complex& z, int step, int steps) {
    if (4 * step >= steps && steps % 4 == 0) return rotate(z, step - steps / 4, steps).times_i() * -1;
    const double angle = -2 * std::numbers::pi * step / steps;
    return add(z * std::cos(angle), z.times_i() * std::sin(angle));
  }

  /// a + wb and a - wb, in six operations.
  Sequence twiddled_pair(Complex a, const Complex& b, const Complex& w) {
    a = {unit(a.re), unit(a.im)};
    const Complex sum = multiply_add(w, b, a);
    return {sum, add(a * 2, sum * -1)};
  }

  Sequence prime_transform(const Sequence& x) {
    const int size = static_cast<int>(x.size());
    if (size == 2) return {add(x[0], x[1]), add(x[0], x[1] * -1)};
    Sequence y(size);
    for (int k = 0; k <= size / 2; ++k) {
      Complex even = x[0];
      Complex odd;
      for (int m = 1; m <= size / 2; ++m) {
        const double angle = -2 * std::numbers::pi * k * m / size;
        even = add(even, add(x[m], x[size - m]) * std::cos(angle));
        odd = add(odd, add(x[m], x[size - m] * -1).times_i() * std::sin(angle));
      }
      y[(size - k) % size] = add(even, odd * -1);
      y[k] = add(even, odd);
    }
    return y;
  }

  bool real_;
  std::map<std::string, std::string> names_;
  std::string statements_;
  std::string assignments_;
};

}  // namespace

std::string write_butterfly(const Butterfly& butterfly) {
  Writer writer(butterfly.real);
  Sequence x(butterfly.radix);
  for (int m = 0; m < butterfly.live_inputs; ++m) {
    x[m].re = writer.read(fmt::format("re[{}]", m));
    if (!butterfly.real) x[m].im = writer.read(fmt::format("im[{}]", m));
  }
  const Complex twiddle{{"wr", 1}, {"wi", 1}};
  x = writer.transform(x, butterfly.twiddled ? std::optional(twiddle) : std::nullopt);
  for (int k = 0; k < (butterfly.real ? butterfly.radix / 2 + 1 : butterfly.radix); ++k) {
    writer.assign(fmt::format("re[{}]", k), x[k].re);
    writer.assign(fmt::format("im[{}]", k), x[k].im);
  }
  return writer.text();
}

}  // namespace pulsegrid
