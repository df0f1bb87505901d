#include "base/packing.hpp"
#include "groups/access.hpp"

namespace pairgate::group {
namespace {

// These two return action(the group), as a Result.
template <class Result, class Action>
Result with_points(const AnyCurve& curve, Group group, Action action) {
  if (group == Group::gt) throw std::invalid_argument("this is for G1 and G2 only");
  if (group == Group::g1) return action(curve.g1);
  return action(curve.g2);
}

template <class Result, class Action>
Result with_group(const AnyCurve& curve, Group group, Action action) {
  if (group == Group::gt) return action(curve.gt);
  return with_points<Result>(curve, group, action);
}

template <class Action>
Element element_of(const AnyCurve& curve, Group group, Action action) {
  return Access::element(curve, [&] { return with_group<Member>(curve, group, action); });
}

template <class Action>
Element point_of(const AnyCurve& curve, Group group, Action action) {
  return Access::element(curve, [&] { return with_points<Member>(curve, group, action); });
}

}  // namespace

const AnyCurve* served_curve(std::string_view name) {
  for (const engines::Served each : engines::served_curves) {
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

Group Element::group() const { return static_cast<Group>(state_->value.index()); }

Bytes Element::encode(bool compressed) const {
  const AnyCurve& curve = state_->curve;
  const auto form = compressed ? curve::Form::compressed : curve::Form::uncompressed;
  const auto encode = [&](const auto& in) {
    return in.encoding(Access::value(curve, in, *this), form);
  };
  return with_stack_wiped([&] { return with_group<Bytes>(curve, group(), encode); });
}

bool Element::is_identity() const {
  const AnyCurve& curve = state_->curve;
  const auto test = [&](const auto& in) { return in.is_identity(Access::value(curve, in, *this)); };
  return with_stack_wiped([&] { return with_group<bool>(curve, group(), test); });
}

bool Element::operator==(const Element& other) const { return (*this - other).is_identity(); }

Element Element::operator-() const {
  const AnyCurve& curve = state_->curve;
  return element_of(curve, group(),
                    [&](const auto& in) { return in.negate(Access::value(curve, in, *this)); });
}

Element Element::operator+(const Element& other) const {
  const AnyCurve& curve = state_->curve;
  return element_of(curve, group(), [&](const auto& in) {
    return in.add(Access::value(curve, in, *this), Access::value(curve, in, other));
  });
}

Element Element::operator-(const Element& other) const { return *this + -other; }

Element Element::operator*(const Scalar& factor) const {
  const AnyCurve& curve = state_->curve;
  return element_of(curve, group(), [&](const auto& in) {
    return in.times(Access::value(curve, in, *this), Access::value(curve, factor));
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
  return element_of(Access::of(*this), group, [](const auto& in) { return in.generator(); });
}

Element Curve::identity(Group group) const {
  return element_of(Access::of(*this), group, [](const auto& in) { return in.identity(); });
}

Element Curve::decode(Group group, ByteView encoding) const {
  return element_of(Access::of(*this), group, [&](const auto& in) {
    auto parsed = in.parse_vartime(encoding);
    if (parsed.fault == curve::PointFault::none) return std::move(parsed.value);
    throw std::invalid_argument("the element " + std::string(fault_text(parsed.fault)));
  });
}

Element Curve::hash(Group group, ByteView message, std::string_view dst) const {
  const AnyCurve& curve = Access::of(*this);
  const hash::Message input{dst, {}, message, curve.hash_function};
  return point_of(curve, group, [&](const auto& in) { return in.hash({&input, 1})[0]; });
}

Element Curve::msm_vartime(Group group, std::span<const Element> points,
                           std::span<const Scalar> scalars) const {
  if (points.size() != scalars.size()) throw std::invalid_argument("each point needs one scalar");
  const AnyCurve& curve = Access::of(*this);
  return point_of(curve, group, [&]<class Point>(const engines::AnyPoints<Point>& in) {
    std::vector<Point> bases;
    std::vector<engines::Scalar> factors;
    for (std::size_t i = 0; i < points.size(); ++i) {
      bases.push_back(Access::value(curve, in, points[i]));
      factors.push_back(Access::value(curve, scalars[i]));
    }
    return in.msm_vartime(bases, factors);
  });
}

Element Curve::pair(std::span<const std::pair<Element, Element>> pairs) const {
  const AnyCurve& curve = Access::of(*this);
  engines::Pairings pairings;
  for (const auto& [p, q] : pairs)
    pairings.add(Access::value(curve, curve.g1, p), Access::value(curve, curve.g2, q));
  return Access::element(curve, [&] { return curve.products(pairings.end_product())[0]; });
}

Element Curve::pair(const Element& in_g1, const Element& in_g2) const {
  return pair(std::array{std::pair(in_g1, in_g2)});
}

}  // namespace pairgate::group
