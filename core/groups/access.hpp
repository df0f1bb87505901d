// What the public handles hold.
#pragma once

#include "bls/any_curve.hpp"
#include "pairgate/curve.hpp"

namespace pairgate::group {

using schemes::AnyCurve;
using schemes::Value;

struct Scalar::State {
  const AnyCurve& curve;
  Value value;
};

struct Element::State {
  const AnyCurve& curve;
  Group group;
  Value value;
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
  static Element element(const AnyCurve& curve, Group group, Compute compute) {
    return Element(
        std::make_shared<Element::State>(Element::State{curve, group, with_stack_wiped(compute)}));
  }

  static const Value& value(const AnyCurve& curve, const Scalar& scalar) {
    if (&scalar.state_->curve != &curve)
      throw std::invalid_argument("a scalar is of another curve");
    return scalar.state_->value;
  }

  static const Value& value(const AnyCurve& curve, Group group, const Element& element) {
    if (&element.state_->curve != &curve || element.state_->group != group)
      throw std::invalid_argument("an element is of another curve, or another group");
    return element.state_->value;
  }
};

// Null unless it is served.
const AnyCurve* served_curve(std::string_view name);

// "is not on the curve", and the like.
std::string_view fault_text(curve::PointFault fault);

}  // namespace pairgate::group
