#include "thesis/tuple_verifier.hpp"

namespace pairgate::thesis {

using suites::Claim;
using suites::Role;

Steps TupleVerifier::read_key(const SuiteInfo& suite, ByteView encoding, const Effort& effort,
                              Reading& key) {
  constexpr std::size_t most_encoded_bytes = 4 << 20;
  const std::array which{static_cast<std::uint8_t>(suite.suite)};
  const openssl::Sha256::Digest name = openssl::Sha256().add(which).add(encoding).finish();
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = keys_.find(name); known != keys_.end()) key = known->second;
  }
  if (key) co_return;
  std::variant<Tuple, Verdict> reading;
  co_yield read_tuple(suite, Role::public_key, encoding, effort, reading);
  key = std::make_shared<Reading::element_type>(std::move(reading));
  if (std::holds_alternative<Verdict>(*key)) co_return;
  const std::scoped_lock lock(mutex_);
  if (encoded_bytes_ >= most_encoded_bytes) {
    keys_.clear();
    encoded_bytes_ = 0;
  }
  if (keys_.emplace(name, key).second) encoded_bytes_ += encoding.size();
}

Steps TupleVerifier::verify(std::span<const Claim> claims, const Effort& effort,
                            std::span<std::optional<Verdict>> verdicts) {
  const SuiteInfo& suite = *claims[0].suite;
  const std::size_t at_a_time =
      std::min<std::size_t>(64, effort.share(4 * Effort::pair_cost(suite.curve().g2.size())));
  for (std::size_t next = 0; next < claims.size();) {
    Equations equations;
    std::vector<std::size_t> owners;
    for (; next < claims.size() && owners.size() < at_a_time; ++next) {
      const Claim& claim = claims[next];
      Reading key;
      co_yield read_key(suite, claim.keys[0], effort, key);
      co_yield Steps::pause;
      const auto signature = read_tuple(suite, Role::signature, claim.signature);
      if (const auto* refusal = std::get_if<Verdict>(key->index() == 0 ? &signature : key.get())) {
        verdicts[next] = *refusal;
        continue;
      }
      tuple_scheme(suite).add_equations(equations, suite, std::get<Tuple>(*key),
                                        claim.hashed({}, 0), std::get<Tuple>(signature));
      verdicts[next] = Verdict{true, Reason::unspecified, ""};
      owners.resize(equations.targets.size(), next);
    }
    co_yield Steps::pause;
    const std::vector<GtElement> products = suite.curve().products(equations.pairings);
    for (std::size_t i = 0; i < products.size(); ++i) {
      if (!suite.curve().gt.are_equal(products[i], equations.targets[i]))
        verdicts[owners[i]] = suites::mismatch();
    }
    co_yield Steps::pause;
  }
}

Verdict TupleVerifier::verify(const Claim& claim) {
  const Effort effort;
  std::optional<Verdict> verdict;
  verify({&claim, 1}, effort, {&verdict, 1}).finish();
  return verdict.value_or(suites::mismatch());
}

}  // namespace pairgate::thesis
