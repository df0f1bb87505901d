#include "engines/any_curve.hpp"

#include "engines/any_curve_on.hpp"
#include "engines/served.hpp"
#include "openssl/random.hpp"

namespace pairgate::engines {

constexpr std::size_t spare_bytes = 32;

Scalar AnyScalars::hash(hash::Expander& expander, const hash::Message& message) const {
  SecretBytes number(size() + spare_bytes);
  expander.expand(message, number);
  return reduce(number);
}

Scalar AnyScalars::random() const {
  SecretBytes number(size() + spare_bytes);
  openssl::fill_random(number);
  return reduce(number);
}

Pairings& Pairings::add(G1Point p, G2Point q) {
  g1.push_back(std::move(p));
  g2.push_back(std::move(q));
  return *this;
}

Pairings& Pairings::end_product() {
  ends.push_back(g1.size());
  return *this;
}

GtElement AnyCurve::pair(G1Point p, G2Point q) const {
  return products(Pairings().add(std::move(p), std::move(q)).end_product())[0];
}

bool AnyCurve::pair_alike(const G1Point& a, const G2Point& b, const G1Point& c,
                          const G2Point& d) const {
  return gt.is_identity(products(Pairings().add(a, b).add(g1.negate(c), d).end_product())[0]);
}

const AnyCurve& any_curve(Served which) {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define PAIRGATE_ENTRY(Params) &any_curve_on<Params, engine<Params>>(),
  static const std::array all{PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_ENTRY)};
  return *all.at(static_cast<std::size_t>(which));
}

}  // namespace pairgate::engines
