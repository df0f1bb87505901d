#pragma once

#include <memory>
#include <optional>

#include "lab/families.hpp"
#include "lab/field.hpp"

namespace pairgate::lab {

inline constexpr std::size_t max_prime_bits = 2048;
inline constexpr std::size_t max_embedding_degree = 64;
inline constexpr std::size_t max_extension_bits = 32768;

// Throws Error if F_p^k is past those limits.
void check_sizes(const Integer& p, std::size_t k);

struct Point {
  Element x, y;
  bool is_infinite = false;  // then x and y are zero

  static Point infinity(const Field& field) { return {field.zero(), field.zero(), true}; }

  bool is_over_prime_field() const { return x.is_in_prime_field() && y.is_in_prime_field(); }
  Point frobenius(std::size_t n = 1) const { return {x.frobenius(n), y.frobenius(n), is_infinite}; }

  friend bool operator==(const Point&, const Point&) = default;
  friend Point operator-(const Point& a) { return {a.x, -a.y, a.is_infinite}; }
};

struct Parameters {
  Integer p, a, b, r;
  Integers modulus;  // with the constant term first, and its leading 1
};

// y² = x³ + ax + b over F_p, with its points in F_p^k, and an r that divides p^k - 1. Its copies
// share one field.
class Curve {
 public:
  // Throws Error, which names the cause, unless the parameters are all that.
  explicit Curve(const Parameters& parameters, std::optional<Origin> origin = {});

  const Field& field() const { return *field_; }
  const Integer& p() const { return field_->p(); }
  std::size_t k() const { return field_->degree(); }
  const Element& a() const { return a_; }
  const Element& b() const { return b_; }
  const Integer& r() const { return r_; }
  // Null unless it is known to come from a family.
  const Origin* origin() const { return origin_ ? &*origin_ : nullptr; }
  // How many there are over F_p: 2, 4 or 6.
  std::size_t automorphisms() const;

  // x³ + ax + b
  Element y_squared_at(const Element& x) const { return (x.squared() + a_) * x + b_; }
  bool contains(const Point& point) const;
  Point sum(const Point& first, const Point& second) const;
  Point times(const Integer& factor, const Point& point) const;

 private:
  std::shared_ptr<const Field> field_;
  Element a_, b_;
  Integer r_;
  std::optional<Origin> origin_;
};

}  // namespace pairgate::lab
