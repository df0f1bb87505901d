#pragma once

#include "lab/choices.hpp"
#include "lab/family_exponent.hpp"

namespace pairgate::lab {

// Raises a Miller value to power()·(p^k - 1)/r.
class FinalExponentiation {
 public:
  // By default, the quickest method whose power is 1. Throws Error if the method does not apply.
  explicit FinalExponentiation(const Curve& curve, std::optional<Exponentiation> method = {});

  // Prime to r.
  const Integer& power() const { return hard_.multiple; }
  Element operator()(const Element& f) const;

 private:
  Exponentiation method_;
  // (x^k - 1)/Φ_k(x), which at p is the easy part. For the naive method it is 1.
  Integers easy_{1};
  HardPart hard_;
};

}  // namespace pairgate::lab
