#include "bls/any_curve.hpp"

#include "bls/engines/any_curve_on.hpp"
#include "bls/served.hpp"
#include "openssl/random.hpp"

namespace pairgate::schemes {

constexpr std::size_t spare_bytes = 32;

Value AnyScalars::hash(hash::Expander& expander, const hash::Message& message) const {
  SecretBytes number(size() + spare_bytes);
  expander.expand(message, number);
  return reduce(number);
}

Value AnyScalars::random() const {
  SecretBytes number(size() + spare_bytes);
  openssl::fill_random(number);
  return reduce(number);
}

Value AnyGroup::times(const Value& member, const Value& scalar) const {
  return multiply({&member, 1}, {&scalar, 1})[0];
}

std::vector<Value> AnyGroup::multiples(Values scalars) const {
  return multiply(std::vector(scalars.size(), generator()), scalars);
}

Bytes AnyGroup::encoding(const Value& a, curve::Form form) const {
  return std::move(encode({&a, 1}, form)[0]);
}

std::optional<Value> AnyGroup::sound(ByteView encoding) const {
  Value value = decode_vartime({&encoding, 1}, curve::SubgroupCheck::now)[0].value;
  if (is_identity(value)) return std::nullopt;
  return value;
}

Pairings& Pairings::add(Value p, Value q) {
  g1.push_back(std::move(p));
  g2.push_back(std::move(q));
  return *this;
}

Pairings& Pairings::end_product() {
  ends.push_back(g1.size());
  return *this;
}

Value AnyCurve::pair(Value p, Value q) const {
  return products(Pairings().add(std::move(p), std::move(q)).end_product())[0];
}

bool AnyCurve::pair_alike(const Value& a, const Value& b, const Value& c, const Value& d) const {
  return gt.is_identity(products(Pairings().add(a, b).add(g1.negate(c), d).end_product())[0]);
}

const AnyCurve& any_curve(Served which) {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define PAIRGATE_ENTRY(Params) &any_curve_on<Params, engine<Params>>(),
  static const std::array all{PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_ENTRY)};
  return *all.at(static_cast<std::size_t>(which));
}

}  // namespace pairgate::schemes
