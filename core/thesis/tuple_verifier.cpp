#include "thesis/tuple_verifier.hpp"

namespace pairgate::thesis {

using suites::Claim;
using suites::Role;

TupleVerifier::Reading TupleVerifier::read_key(const SuiteInfo& suite, ByteView encoding) {
  constexpr std::size_t most_encoded_bytes = 4 << 20;
  const std::array which{static_cast<std::uint8_t>(suite.suite)};
  const openssl::Sha256::Digest name = openssl::Sha256().add(which).add(encoding).finish();
  std::unique_lock lock(mutex_);
  if (const auto known = keys_.find(name); known != keys_.end()) return known->second;
  lock.unlock();
  Reading key =
      std::make_shared<Reading::element_type>(read_tuple(suite, Role::public_key, encoding));
  if (std::holds_alternative<Verdict>(*key)) return key;
  lock.lock();
  if (encoded_bytes_ >= most_encoded_bytes) {
    keys_.clear();
    encoded_bytes_ = 0;
  }
  if (keys_.emplace(name, key).second) encoded_bytes_ += encoding.size();
  return key;
}

std::vector<Verdict> TupleVerifier::verify(std::span<const Claim> claims) {
  constexpr std::size_t at_a_time = 64;
  const SuiteInfo& suite = *claims[0].suite;
  std::vector<Verdict> verdicts(claims.size(), {true, Reason::unspecified, ""});
  for (std::size_t next = 0; next < claims.size();) {
    Equations equations;
    std::vector<std::size_t> owners;
    for (; next < claims.size() && owners.size() < at_a_time; ++next) {
      const Claim& claim = claims[next];
      const Reading key = read_key(suite, claim.keys[0]);
      const auto signature = read_tuple(suite, Role::signature, claim.signature);
      if (const auto* refusal = std::get_if<Verdict>(key->index() == 0 ? &signature : key.get())) {
        verdicts[next] = *refusal;
        continue;
      }
      tuple_scheme(suite).add_equations(equations, suite, std::get<Tuple>(*key),
                                        claim.hashed({}, 0), std::get<Tuple>(signature));
      owners.resize(equations.targets.size(), next);
    }
    const std::vector<GtElement> products = suite.curve().products(equations.pairings);
    for (std::size_t i = 0; i < products.size(); ++i) {
      if (!suite.curve().gt.are_equal(products[i], equations.targets[i]))
        verdicts[owners[i]] = suites::mismatch();
    }
  }
  return verdicts;
}

}  // namespace pairgate::thesis
