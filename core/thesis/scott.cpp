#include "thesis/scott.hpp"

namespace pairgate::thesis {
namespace {

class Scott final : public TupleScheme {
  Shape key_shape(const SuiteInfo& /*suite*/) const override { return {.g1 = 1, .g2 = 1}; }
  Shape signature_shape(const SuiteInfo& suite) const override { return key_shape(suite); }

  Tuple public_key(const SuiteInfo& suite, const Scalar& secret) const override {
    return {.g1 = suite.curve().g1.multiples({&secret, 1}),
            .g2 = suite.curve().g2.multiples({&secret, 1})};
  }

  std::vector<Tuple> sign(const SuiteInfo& suite, const Scalar& secret,
                          std::span<const hash::Message> identities) const override {
    const AnyCurve& curve = suite.curve();
    std::vector<Tuple> keys;
    for (const hash::Message& identity : identities) {
      keys.push_back({.g1 = {curve.g1.times(identity_point(curve.g1, identity), secret)},
                      .g2 = {curve.g2.times(identity_point(curve.g2, identity), secret)}});
    }
    return keys;
  }

  void add_equations(Equations& equations, const SuiteInfo& suite, const Tuple& master,
                     const hash::Message& identity, const Tuple& key) const override {
    const AnyCurve& curve = suite.curve();
    equations.pairings.add(key.g1[0], curve.g2.generator())
        .add(curve.g1.negate(identity_point(curve.g1, identity)), master.g2[0]);
    equations.end_with(curve.gt.identity());
    equations.pairings.add(curve.g1.generator(), key.g2[0])
        .add(curve.g1.negate(master.g1[0]), identity_point(curve.g2, identity));
    equations.end_with(curve.gt.identity());
  }
};

}  // namespace

const TupleScheme& scott_scheme() {
  static constexpr Scott instance;
  return instance;
}

}  // namespace pairgate::thesis
