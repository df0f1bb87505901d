// Boneh and Boyen's signatures: Knapp's thesis (2013), §1.3.1. With the generators P and Q:
//   key        xP, yP, xQ, yQ
//   signature  σ = P/(m + x + y·s), and s
//   verify     e(σ, mQ + xQ + s·yQ) = e(P, Q)
#include "thesis/tuples.hpp"

namespace pairgate::thesis {
namespace {

class BonehBoyen final : public TupleScheme {
  Shape key_shape(const SuiteInfo& /*suite*/) const override { return {.g1 = 2, .g2 = 2}; }
  Shape signature_shape(const SuiteInfo& /*suite*/) const override {
    return {.g1 = 1, .scalars = 1};
  }

  Tuple public_key(const SuiteInfo& suite, const Scalar& secret) const override {
    const std::vector<Scalar> x_and_y = Derivation(suite, secret).key_scalars(2);
    return {.g1 = suite.curve().g1.multiples(x_and_y), .g2 = suite.curve().g2.multiples(x_and_y)};
  }

  // The denominator is zero with probability 1/r, and the signature is then merely invalid.
  std::vector<Tuple> sign(const SuiteInfo& suite, const Scalar& secret,
                          std::span<const hash::Message> messages) const override {
    const engines::AnyScalars& numbers = suite.curve().scalars;
    Derivation derivation(suite, secret);
    const std::vector<Scalar> x_and_y = derivation.key_scalars(2);
    hash::Expander expander;
    std::vector<Tuple> signatures;
    std::vector<Scalar> factors;
    for (const hash::Message& message : messages) {
      const Scalar m = numbers.hash(expander, message);
      const Scalar s = derivation.nonce(numbers.encode(m));
      factors.push_back(
          numbers.invert(numbers.add(numbers.add(m, x_and_y[0]), numbers.multiply(x_and_y[1], s))));
      signatures.push_back({.scalars = {s}});
    }
    for (std::size_t i = 0; G1Point & point : suite.curve().g1.multiples(factors))
      signatures[i++].g1 = {std::move(point)};
    return signatures;
  }

  void add_equations(Equations& equations, const SuiteInfo& suite, const Tuple& key,
                     const hash::Message& message, const Tuple& signature) const override {
    const AnyCurve& curve = suite.curve();
    hash::Expander expander;
    std::vector<G2Point> terms =
        curve.g2.multiply(std::array{curve.g2.generator(), key.g2[1]},
                          std::array{curve.scalars.hash(expander, message), signature.scalars[0]});
    terms.push_back(key.g2[0]);
    equations.pairings.add(signature.g1[0], curve.g2.sum(terms));
    equations.end_with(curve.gt.generator());
  }
};

}  // namespace

const TupleScheme& boneh_boyen_scheme() {
  static constexpr BonehBoyen instance;
  return instance;
}

}  // namespace pairgate::thesis
