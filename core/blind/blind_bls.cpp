// Knapp's thesis (2013), §8.2.2, with generators P and Q, and the public key X1 = xP, X2 = xQ:
//   blind    R = sP + H(m)
//   sign     γ = xR
//   unblind  σ = γ - sX1, which is xH(m)
#include "blind/blind.hpp"
#include "bls/keygen.hpp"
#include "bls/signing.hpp"

namespace pairgate::blind {
namespace {

using engines::G1Point;

class BlindBls final : public Scheme {
 public:
  constexpr BlindBls(Suite suite) : suite_(suite) {}

  Suite suite() const { return suite_; }

 private:
  const suites::SuiteInfo& info() const { return suites::suite_info(suite_); }
  const engines::AnyPoints<G1Point>& group() const { return info().curve().g1; }

  Bytes unblinding_key(ByteView secret) const override {
    return bls::secret_multiples(info(), group(), secret, {group().generator()})[0];
  }

  std::vector<Bytes> sign(ByteView secret, Views blinded) const override {
    return bls::secret_multiples(info(), group(), secret, checked_points(blinded));
  }

  std::vector<Bytes> blind(const PublicKey& key, const Drafts& drafts) const override {
    checked_unblinding_key(key);
    const std::string tag = info().tag(key.dst);
    std::vector<hash::Message> messages;
    messages.reserve(drafts.size());
    for (const Draft& draft : drafts)
      messages.push_back({tag, {}, draft.message, info().hash_function()});
    return shifted(group().hash(messages), drafts, group().generator());
  }

  std::vector<Bytes> unblind(const PublicKey& key, const Drafts& drafts,
                             Views replies) const override {
    return shifted(checked_points(replies), drafts, group().negate(checked_unblinding_key(key)));
  }

  // A point outside the subgroup would give away the secret modulo the cofactor's primes.
  std::vector<G1Point> checked_points(Views encodings) const {
    std::vector<G1Point> points;
    points.reserve(encodings.size());
    for (auto& [point, fault] : group().decode_vartime(encodings, curve::SubgroupCheck::now)) {
      if (group().is_identity(point))
        throw BadValue(points.size(), "is not a point of G1's subgroup other than infinity");
      points.push_back(std::move(point));
    }
    return points;
  }

  // X1, once e(X1, Q) = e(P, X2) has shown that both halves have the same secret.
  G1Point checked_unblinding_key(const PublicKey& key) const {
    const engines::AnyCurve& curve = info().curve();
    const auto x1 = curve.g1.sound(key.unblinding);
    const auto x2 = curve.g2.sound(key.verifying);
    if (!x1 || !x2) throw std::invalid_argument("the key is not a pair of points in G1 and G2");
    if (!curve.pair_alike(*x1, curve.g2.generator(), curve.g1.generator(), *x2))
      throw std::invalid_argument("the key's halves in G1 and G2 do not match");
    return *x1;
  }

  // points[i] + s_i·base
  std::vector<Bytes> shifted(std::span<const G1Point> points, const Drafts& drafts,
                             const G1Point& base) const {
    return with_stack_wiped([&] {
      std::vector<engines::Scalar> factors;
      factors.reserve(drafts.size());
      for (const Draft& draft : drafts) {
        factors.push_back(bls::derive_secret(info().curve().scalars, draft.seed,
                                             view_of("pairgate blind BLS 1"), {}));
      }
      std::vector<G1Point> sums = group().multiply(std::vector(drafts.size(), base), factors);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = group().add(points[i], sums[i]);
      return group().encode(sums, info().form());
    });
  }

  Suite suite_;
};

}  // namespace

const Scheme& bls_scheme(Suite suite) {
  static constexpr auto all =
      std::to_array<BlindBls>({Suite::g1_basic, Suite::alt_bn128_g1_basic, Suite::alt_bn128_keccak,
                               Suite::bls24_509_g1_basic});
  for (const BlindBls& each : all) {
    if (each.suite() == suite) return each;
  }
  throw std::logic_error("the suite has no blind BLS signatures");
}

}  // namespace pairgate::blind
