#include "bls/verifier.hpp"

#include "bls/claim_batch.hpp"
#include "bls/item.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::bls {
namespace {

using engines::Served;
using suites::Claim;
using suites::Scheme;

// Claims that wait to be verified together.
struct Batch {
  // This bounds the working memory, though one item is never split. A larger batch would be less
  // than 1% cheaper for each item.
  static constexpr std::size_t most_terms = 4096;

  std::vector<Claim> claims;
  std::vector<std::size_t> places;
  std::size_t terms = 0;
};

}  // namespace

template <class Params>
std::vector<Verdict> EngineVerifier::CurveVerifier<Params>::verify(std::span<const Claim> claims) {
  return claims[0].suite->signs_in_g1 ? check_claims<typename Engine::G1>(*engine, g2_keys, claims)
                                      : check_claims<typename Engine::G2>(*engine, g1_keys, claims);
}

std::vector<Verdict> EngineVerifier::verify_alike(std::span<const Claim> claims) {
  const suites::SuiteInfo& suite = *claims[0].suite;
  if (suite.scheme != Scheme::bls) return tuples_.verify(claims);
  if (suite.served == Served::bls12_381) return std::get<0>(curves_).verify(claims);
  if (suite.served == Served::alt_bn128) return std::get<1>(curves_).verify(claims);
  return std::get<2>(curves_).verify(claims);
}

std::vector<Verdict> EngineVerifier::verify(std::span<const VerifyItem> items) {
  std::vector<Verdict> verdicts(items.size());
  const auto flush = [&](Batch& batch) {
    if (batch.claims.empty()) return;
    std::vector<Verdict> results = verify_alike(batch.claims);
    for (std::size_t i = 0; i < results.size(); ++i)
      verdicts[batch.places[i]] = std::move(results[i]);
    batch = {};
  };

  std::map<std::tuple<Scheme, Served, bool>, Batch> batches;
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto reading = read_claim(items[i]);
    Claim* const claim = std::get_if<Claim>(&reading);
    if (!claim) {
      verdicts[i] = std::get<Verdict>(std::move(reading));
      continue;
    }
    Batch& batch = batches[{claim->suite->scheme, claim->suite->served, claim->suite->signs_in_g1}];
    batch.terms += std::max(claim->keys.size(), claim->messages.size());
    batch.places.push_back(i);
    batch.claims.push_back(std::move(*claim));
    if (batch.terms >= Batch::most_terms) flush(batch);
  }
  for (auto& [kind, batch] : batches) flush(batch);
  return verdicts;
}

struct Verifier::State {
  EngineVerifier verifier;
};

Verifier::Verifier() : state_(std::make_unique<State>()) {}
Verifier::Verifier(Verifier&&) noexcept = default;
Verifier& Verifier::operator=(Verifier&&) noexcept = default;
Verifier::~Verifier() = default;

std::vector<Verdict> Verifier::verify_batch(std::span<const VerifyItem> items) const {
  return state_->verifier.verify(items);
}

Verdict verify(const VerifyItem& item) { return EngineVerifier().verify({&item, 1})[0]; }

}  // namespace pairgate::bls

std::string_view pairgate::kernel_name() { return engines::engine().kernel; }
