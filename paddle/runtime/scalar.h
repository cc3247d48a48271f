#pragma once

#include <concepts>
#include <cstdint>
#include <variant>

namespace pir {

// A number without a dtype, as an attribute or a literal holds it. Integers keep all 64 bits.
class Scalar {
 public:
  struct Complex {
    double real;
    double imag;
    bool operator==(const Complex&) const = default;
  };
  using Variant = std::variant<int64_t, double, Complex>;

  // NOLINTBEGIN(google-explicit-constructor)
  Scalar() = default;
  Scalar(std::integral auto value) : value_(static_cast<int64_t>(value)) {}
  Scalar(double value) : value_(value) {}
  Scalar(Complex value) : value_(value) {}
  // NOLINTEND(google-explicit-constructor)

  const Variant& value() const { return value_; }
  // The real part.
  double ToDouble() const {
    if (const auto* integer = std::get_if<int64_t>(&value_)) return static_cast<double>(*integer);
    const auto* real = std::get_if<double>(&value_);
    return real != nullptr ? *real : std::get<Complex>(value_).real;
  }

  bool operator==(const Scalar&) const = default;

 private:
  Variant value_;
};

}  // namespace pir
