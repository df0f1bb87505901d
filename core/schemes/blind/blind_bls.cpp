// Knapp's thesis (2013), §8.2.2, with generators P and Q, and the public key X1 = xP, X2 = xQ:
//   blind    R = sP + H(m)
//   sign     γ = xR
//   unblind  σ = γ - sX1, which is xH(m)
#include "blind/blind.hpp"
#include "schemes/checked_point.hpp"
#include "schemes/keygen.hpp"
#include "schemes/secret_multiple.hpp"
#include "schemes/sides.hpp"

namespace pairgate::blind {
namespace {

using schemes::G1;
using schemes::G2;
using Point = curve::Point<G1>;
using Points = kernels::WipedVector<Point>;
using Layout = schemes::Sides<G1>;

const schemes::GroupEngine<G1>& group() { return schemes::engine().g1; }
const Point& generator() { return schemes::Sides<G2>::generator(); }

// A point outside the subgroup would give away the secret modulo the cofactor's primes.
Points checked_points(Views encodings) {
  Points points;
  points.reserve(encodings.size());
  for (const auto& decoded : group().decode_vartime(encodings)) {
    if (!schemes::is_sound(decoded))
      throw BadValue(points.size(), "is not a point of G1's subgroup other than infinity");
    points.push_back(decoded.point);
  }
  return points;
}

// X1, once e(X1, Q) = e(P, X2) has shown that both halves have the same secret.
Point checked_unblinding_key(const PublicKey& key) {
  const auto x1 = schemes::checked_point<G1>(key.unblinding);
  const auto x2 = schemes::checked_point<G2>(key.verifying);
  if (!x1 || !x2) throw std::invalid_argument("the key is not a pair of points in G1 and G2");
  if (!schemes::product_is_one(Layout::closing_pair(schemes::engine(), *x1), {generator(), *x2}))
    throw std::invalid_argument("the key's halves in G1 and G2 do not match");
  return *x1;
}

// points[i] + s_i·base, compressed.
std::vector<Bytes> shifted(std::span<const Point> points, const Drafts& drafts, const Point& base) {
  return kernels::with_stack_wiped([&] {
    kernels::WipedVector<schemes::Scalar> factors(drafts.size());
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      schemes::derive_secret(factors[i], drafts[i].seed, hash::bytes_of("pairgate blind BLS 1"),
                             {});
    }
    Points sums = group().multiply(std::vector(drafts.size(), base), factors);
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = group().sum(std::array{points[i], sums[i]});
    return group().encode(sums, curve::Form::compressed);
  });
}

class BlindBls final : public Scheme {
  Bytes unblinding_key(ByteView secret) const override {
    return schemes::secret_multiples<G1>(secret, {&generator(), 1})[0];
  }

  std::vector<Bytes> sign(ByteView secret, Views blinded) const override {
    return schemes::secret_multiples<G1>(secret, checked_points(blinded));
  }

  std::vector<Bytes> blind(const PublicKey& key, const Drafts& drafts) const override {
    checked_unblinding_key(key);
    const std::string_view tag = key.dst.empty() ? suite_id(key.suite) : key.dst;
    std::vector<hash::Message> messages;
    messages.reserve(drafts.size());
    for (const Draft& draft : drafts) messages.push_back({tag, {}, draft.message});
    return shifted(group().clear_cofactor(group().hash_uncleared(messages)), drafts, generator());
  }

  std::vector<Bytes> unblind(const PublicKey& key, const Drafts& drafts,
                             Views replies) const override {
    return shifted(checked_points(replies), drafts, -checked_unblinding_key(key));
  }
};

}  // namespace

const Scheme& bls_scheme() {
  static constexpr BlindBls instance;
  return instance;
}

}  // namespace pairgate::blind
