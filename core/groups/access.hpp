// What the public handles hold.
#pragma once

#include <variant>

#include "engines/any_curve.hpp"
#include "pairgate/curve.hpp"

namespace pairgate::group {

using engines::AnyCurve;

// In the order of Group.
using Member = std::variant<engines::G1Point, engines::G2Point, engines::GtElement>;

struct Scalar::State {
  const AnyCurve& curve;
  engines::Scalar value;
};

struct Element::State {
  const AnyCurve& curve;
  Member value;
};

struct Access {
  static Curve handle(const AnyCurve& curve) { return Curve(&curve); }
  static const AnyCurve& of(const Curve& curve) {
    return *static_cast<const AnyCurve*>(curve.arithmetic_);
  }

  // These two run `compute`, and wipe the stack after it.
  template <class Compute>
  static Scalar scalar(const AnyCurve& curve, Compute compute) {
    return Scalar(std::make_shared<Scalar::State>(Scalar::State{curve, with_stack_wiped(compute)}));
  }

  template <class Compute>
  static Element element(const AnyCurve& curve, Compute compute) {
    return Element(
        std::make_shared<Element::State>(Element::State{curve, with_stack_wiped(compute)}));
  }

  static const engines::Scalar& value(const AnyCurve& curve, const Scalar& scalar) {
    if (&scalar.state_->curve != &curve)
      throw std::invalid_argument("a scalar is of another curve");
    return scalar.state_->value;
  }

  template <class Value>
  static const Value& value(const AnyCurve& curve, const engines::AnyGroup<Value>& /*group*/,
                            const Element& element) {
    const Value* const member = std::get_if<Value>(&element.state_->value);
    if (&element.state_->curve != &curve || !member)
      throw std::invalid_argument("an element is of another curve, or another group");
    return *member;
  }
};

// Null unless it is served.
const AnyCurve* served_curve(std::string_view name);

// "is not on the curve", and the like.
std::string_view fault_text(curve::PointFault fault);

}  // namespace pairgate::group
