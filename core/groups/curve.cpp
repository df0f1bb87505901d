#include "base/packing.hpp"
#include "groups/access.hpp"

namespace pairgate::group {
namespace {

const schemes::AnyPoints& points_of(const AnyCurve& curve, Group group) {
  if (group == Group::gt) throw std::invalid_argument("this is for G1 and G2 only");
  return group == Group::g1 ? curve.g1 : curve.g2;
}

const schemes::AnyGroup& group_of(const AnyCurve& curve, Group group) {
  if (group == Group::gt) return curve.gt;
  return points_of(curve, group);
}

}  // namespace

const AnyCurve* served_curve(std::string_view name) {
  for (const schemes::Served each : schemes::served_curves) {
    if (any_curve(each).name == name) return &any_curve(each);
  }
  return nullptr;
}

std::string_view fault_text(curve::PointFault fault) {
  static constexpr auto texts = std::to_array<std::string_view>(
      {"is sound", "has the wrong length",
       "has flag bits that do not fit its length or its content",
       "has a number that is not below the field's prime", "is not on the curve",
       "is not in the prime-order subgroup"});
  return texts.at(static_cast<std::size_t>(fault));
}

Scalar::Scalar(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Bytes Scalar::encode() const {
  const SecretBytes bytes =
      with_stack_wiped([&] { return state_->curve.scalars.encode(state_->value); });
  return {bytes.begin(), bytes.end()};
}

Scalar Scalar::inverse() const {
  return Access::scalar(state_->curve, [&] { return state_->curve.scalars.invert(state_->value); });
}

Scalar Scalar::operator-() const {
  return Access::scalar(state_->curve, [&] { return state_->curve.scalars.negate(state_->value); });
}

Scalar Scalar::operator+(const Scalar& other) const {
  const AnyCurve& curve = state_->curve;
  return Access::scalar(
      curve, [&] { return curve.scalars.add(state_->value, Access::value(curve, other)); });
}

Scalar Scalar::operator-(const Scalar& other) const { return *this + -other; }

Scalar Scalar::operator*(const Scalar& other) const {
  const AnyCurve& curve = state_->curve;
  return Access::scalar(
      curve, [&] { return curve.scalars.multiply(state_->value, Access::value(curve, other)); });
}

Element::Element(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Group Element::group() const { return state_->group; }

Bytes Element::encode(bool compressed) const {
  const auto form = compressed ? curve::Form::compressed : curve::Form::uncompressed;
  return with_stack_wiped(
      [&] { return group_of(state_->curve, group()).encoding(state_->value, form); });
}

bool Element::is_identity() const {
  return with_stack_wiped(
      [&] { return group_of(state_->curve, group()).is_identity(state_->value); });
}

bool Element::operator==(const Element& other) const { return (*this - other).is_identity(); }

Element Element::operator-() const {
  const AnyCurve& curve = state_->curve;
  return Access::element(curve, group(),
                         [&] { return group_of(curve, group()).negate(state_->value); });
}

Element Element::operator+(const Element& other) const {
  const AnyCurve& curve = state_->curve;
  return Access::element(curve, group(), [&] {
    return group_of(curve, group()).add(state_->value, Access::value(curve, group(), other));
  });
}

Element Element::operator-(const Element& other) const { return *this + -other; }

Element Element::operator*(const Scalar& factor) const {
  const AnyCurve& curve = state_->curve;
  return Access::element(curve, group(), [&] {
    return group_of(curve, group()).times(state_->value, Access::value(curve, factor));
  });
}

Curve Curve::named(std::string_view name) {
  if (const AnyCurve* curve = served_curve(name)) return Access::handle(*curve);
  throw std::invalid_argument("the curve must be bls12-381, alt-bn128 or bls24-509");
}

std::string_view Curve::name() const { return Access::of(*this).name; }
int Curve::security_bits() const { return Access::of(*this).security_bits; }
Bytes Curve::order() const { return Access::of(*this).scalars.order(); }

Scalar Curve::scalar(ByteView big_endian) const {
  const AnyCurve& curve = Access::of(*this);
  return Access::scalar(curve, [&] { return curve.scalars.reduce(big_endian); });
}

Scalar Curve::scalar(std::uint64_t number) const {
  SecretBytes bytes;
  put_number(bytes, number, sizeof number);
  return scalar(bytes);
}

Scalar Curve::random_scalar() const {
  const AnyCurve& curve = Access::of(*this);
  return Access::scalar(curve, [&] { return curve.scalars.random(); });
}

Element Curve::generator(Group group) const {
  const AnyCurve& curve = Access::of(*this);
  return Access::element(curve, group, [&] { return group_of(curve, group).generator(); });
}

Element Curve::identity(Group group) const {
  const AnyCurve& curve = Access::of(*this);
  return Access::element(curve, group, [&] { return group_of(curve, group).sum({}); });
}

Element Curve::decode(Group group, ByteView encoding) const {
  const AnyCurve& curve = Access::of(*this);
  return Access::element(curve, group, [&] {
    auto parsed = group_of(curve, group).decode_vartime({&encoding, 1}, curve::SubgroupCheck::now);
    if (parsed[0].fault == curve::PointFault::none) return std::move(parsed[0].value);
    throw std::invalid_argument("the element " + std::string(fault_text(parsed[0].fault)));
  });
}

Element Curve::hash(Group group, ByteView message, std::string_view dst) const {
  const AnyCurve& curve = Access::of(*this);
  const hash::Message input{dst, {}, message, curve.hash_function};
  return Access::element(curve, group,
                         [&] { return points_of(curve, group).hash({&input, 1})[0]; });
}

Element Curve::msm_vartime(Group group, std::span<const Element> points,
                           std::span<const Scalar> scalars) const {
  if (points.size() != scalars.size()) throw std::invalid_argument("each point needs one scalar");
  const AnyCurve& curve = Access::of(*this);
  std::vector<Value> bases;
  std::vector<Value> factors;
  for (std::size_t i = 0; i < points.size(); ++i) {
    bases.push_back(Access::value(curve, group, points[i]));
    factors.push_back(Access::value(curve, scalars[i]));
  }
  return Access::element(curve, group,
                         [&] { return points_of(curve, group).msm_vartime(bases, factors); });
}

Element Curve::pair(std::span<const std::pair<Element, Element>> pairs) const {
  const AnyCurve& curve = Access::of(*this);
  schemes::Pairings pairings;
  for (const auto& [p, q] : pairs)
    pairings.add(Access::value(curve, Group::g1, p), Access::value(curve, Group::g2, q));
  return Access::element(curve, Group::gt,
                         [&] { return curve.products(pairings.end_product())[0]; });
}

Element Curve::pair(const Element& in_g1, const Element& in_g2) const {
  return pair(std::array{std::pair(in_g1, in_g2)});
}

}  // namespace pairgate::group
