// Waters's signatures in two forms: Knapp's thesis (2013), §1.2.3 and §1.2.4. With the generators P
// and Q, the secret X = xP, Uᵢ = cᵢP and Vᵢ = cᵢQ. A message's digest selects some of the cᵢ, with
// c₀ always among them. R is the sum of those Uᵢ, and R' of those Vᵢ.
//
//              waters1                                waters2
//   key        e(X, Q), the Uᵢ                        e(X, Q), the Uᵢ, the Vᵢ
//   signature  X + tR, tP, tQ                         X + tR, tP
//   verify     e(σ1, Q) = e(X, Q)·e(R, σ3)            e(σ1, Q) = e(X, Q)·e(σ2, R')
//              e(σ2, Q) = e(P, σ3)
#include "thesis/tuples.hpp"

namespace pairgate::thesis {
namespace {

using engines::Scalars;

// Twice the security level.
std::size_t digest_bits(const SuiteInfo& suite) {
  return suite.curve().security_bits > 128 ? 384 : 256;
}

bool has_short_signatures(const SuiteInfo& suite) {
  return suite.scheme == suites::Scheme::waters2;
}

Bytes digest_of(const SuiteInfo& suite, const hash::Message& message) {
  Bytes digest(digest_bits(suite) / 8);
  hash::Expander().expand(message, digest);
  return digest;
}

// The digest is public.
template <class Part>
std::vector<Part> selected(std::span<const Part> all, ByteView digest) {
  std::vector<Part> some{all[0]};
  for (std::size_t i = 0; i < 8 * digest.size(); ++i) {
    if ((digest[i / 8] & (0x80 >> (i % 8))) != 0) some.push_back(all[i + 1]);
  }
  return some;
}

// x, and then the cᵢ.
std::vector<Scalar> secrets_of(const SuiteInfo& suite, Derivation& derivation) {
  return derivation.key_scalars(digest_bits(suite) + 2);
}

class Waters final : public TupleScheme {
  Shape key_shape(const SuiteInfo& suite) const override {
    const std::size_t count = digest_bits(suite) + 1;
    return {.gt = 1, .g1 = count, .g2 = has_short_signatures(suite) ? count : 0};
  }

  Shape signature_shape(const SuiteInfo& suite) const override {
    return {.g1 = 2, .g2 = has_short_signatures(suite) ? 0U : 1U};
  }

  Tuple public_key(const SuiteInfo& suite, const Scalar& secret) const override {
    const AnyCurve& curve = suite.curve();
    Derivation derivation(suite, secret);
    const std::vector<Scalar> secrets = secrets_of(suite, derivation);
    const Scalars factors = Scalars(secrets).subspan(1);
    return {.gt = curve.gt.multiples(Scalars(secrets).first(1)),
            .g1 = curve.g1.multiples(factors),
            .g2 = curve.g2.multiples(has_short_signatures(suite) ? factors : Scalars())};
  }

  // The signer knows the cᵢ, so σ1 is one multiple of P.
  std::vector<Tuple> sign(const SuiteInfo& suite, const Scalar& secret,
                          std::span<const hash::Message> messages) const override {
    const AnyCurve& curve = suite.curve();
    Derivation derivation(suite, secret);
    const std::vector<Scalar> secrets = secrets_of(suite, derivation);
    std::vector<Scalar> nonces;
    std::vector<Scalar> factors;
    for (const hash::Message& message : messages) {
      const Bytes digest = digest_of(suite, message);
      const Scalar sum = curve.scalars.sum(selected(Scalars(secrets).subspan(1), digest));
      nonces.push_back(derivation.nonce(digest));
      factors.push_back(curve.scalars.add(secrets[0], curve.scalars.multiply(nonces.back(), sum)));
    }
    const std::vector<G1Point> first = curve.g1.multiples(factors);
    const std::vector<G1Point> second = curve.g1.multiples(nonces);
    const std::vector<G2Point> third =
        curve.g2.multiples(has_short_signatures(suite) ? Scalars() : nonces);
    std::vector<Tuple> signatures(messages.size());
    for (std::size_t i = 0; i < signatures.size(); ++i) {
      signatures[i].g1 = {first[i], second[i]};
      if (!third.empty()) signatures[i].g2 = {third[i]};
    }
    return signatures;
  }

  void add_equations(Equations& equations, const SuiteInfo& suite, const Tuple& key,
                     const hash::Message& message, const Tuple& signature) const override {
    const auto& g1 = suite.curve().g1;
    const auto& g2 = suite.curve().g2;
    const Bytes digest = digest_of(suite, message);
    equations.pairings.add(signature.g1[0], g2.generator());
    if (has_short_signatures(suite)) {
      equations.pairings.add(g1.negate(signature.g1[1]), g2.sum(selected<G2Point>(key.g2, digest)));
      equations.end_with(key.gt[0]);
      return;
    }
    equations.pairings.add(g1.negate(g1.sum(selected<G1Point>(key.g1, digest))), signature.g2[0]);
    equations.end_with(key.gt[0]);
    equations.pairings.add(signature.g1[1], g2.generator())
        .add(g1.negate(g1.generator()), signature.g2[0]);
    equations.end_with(suite.curve().gt.identity());
  }
};

}  // namespace

const TupleScheme& waters_scheme() {
  static constexpr Waters instance;
  return instance;
}

}  // namespace pairgate::thesis
