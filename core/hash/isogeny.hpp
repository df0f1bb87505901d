// The isogeny of RFC 9380, §6.6.3, in projective coordinates so that it needs no inversion.
#pragma once

#include <array>

#include "curve/point.hpp"
#include "field/constants.hpp"
#include "hash/map_constants.hpp"

namespace pairgate::hash {

// (X:Y:Z) on the curve that the isogeny starts from.
template <class Field>
struct IsogenousPoint {
  Field x, y, z;
};

template <class G>
class Isogeny {
 public:
  using Field = typename G::Field;

  // (x, y) → (x_numerator(x)/x_denominator(x), y·y_numerator(x)/y_denominator(x))
  static curve::Point<G> apply(const IsogenousPoint<Field>& p) {
    static const auto x_numerator = polynomial<Constants::x_numerator>();
    static const auto x_denominator = polynomial<Constants::x_denominator>();
    static const auto y_numerator = polynomial<Constants::y_numerator>();
    static const auto y_denominator = polynomial<Constants::y_denominator>();

    // Term i is Xⁱ·Z^(terms - 1 - i), so each polynomial gains the same power of Z.
    std::array<Field, terms> monomials;
    monomials[terms - 2] = p.z;
    for (std::size_t i = terms - 2; i-- > 0;) monomials[i] = monomials[i + 1] * p.z;
    Field x_power = p.x;
    for (std::size_t i = 1; i + 1 < terms; ++i) {
      monomials[i] *= x_power;
      x_power *= p.x;
    }
    monomials[terms - 1] = x_power;

    const auto evaluate = [&](std::span<const Field> coefficients) {
      auto sum = coefficients[0].times_wide(monomials[0]);
      for (std::size_t i = 1; i < coefficients.size(); ++i) {
        sum += coefficients[i].times_wide(monomials[i]);
      }
      return Field::reduce(sum);
    };
    const Field x_below = evaluate(x_denominator);
    const Field y_below = evaluate(y_denominator) * p.z;
    const curve::Point<G> image{evaluate(x_numerator) * y_below,
                                evaluate(y_numerator) * p.y * x_below, x_below * y_below};
    // A denominator vanishes on the kernel, which includes the identity.
    return field::select(image.z.is_zero(), curve::Point<G>::identity(), image);
  }

 private:
  using Constants = MapConstants<typename G::Params, Field::degree>;
  static constexpr std::size_t terms = Constants::y_numerator.size() / Field::degree;

  template <const auto& Numbers>
  static auto polynomial() {
    std::array<Field, Numbers.size() / Field::degree> coefficients;
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      coefficients[i] = field::from_hex<Field>(std::span(Numbers).subspan(i * Field::degree));
    }
    return coefficients;
  }
};

}  // namespace pairgate::hash
