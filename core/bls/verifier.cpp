#include "bls/verifier.hpp"

#include "bls/claim_batch.hpp"
#include "bls/item.hpp"
#include "bls/step_verifier.hpp"
#include "pairgate/bls.hpp"

namespace pairgate::bls {
namespace {

using engines::Served;
using suites::Claim;
using suites::Scheme;

}  // namespace

// Claims that wait to be verified together.
struct EngineVerifier::Batch {
  // This bounds the working memory, though one item is always held whole. A larger batch would be
  // less than 1% cheaper for each item.
  static constexpr std::size_t most_terms = 4096;

  std::vector<Claim> claims;
  std::vector<std::size_t> places;
  std::size_t terms = 0;
};

template <class Params>
Steps EngineVerifier::CurveVerifier<Params>::verify(std::span<const Claim> claims, Effort& effort,
                                                    Verdicts verdicts) {
  if (claims[0].suite->signs_in_g1)
    return check_claims<typename Engine::G1>(*engine, g2_keys, claims, effort, verdicts);
  return check_claims<typename Engine::G2>(*engine, g1_keys, claims, effort, verdicts);
}

Steps EngineVerifier::verify_alike(std::span<const Claim> claims, Effort& effort,
                                   Verdicts verdicts) {
  const suites::SuiteInfo& suite = *claims[0].suite;
  if (suite.scheme != Scheme::bls) return tuples_.verify(claims, effort, verdicts);
  if (suite.served == Served::bls12_381)
    return std::get<0>(curves_).verify(claims, effort, verdicts);
  if (suite.served == Served::alt_bn128)
    return std::get<1>(curves_).verify(claims, effort, verdicts);
  return std::get<2>(curves_).verify(claims, effort, verdicts);
}

Steps EngineVerifier::flush(Batch& batch, Effort& effort, Verdicts verdicts) {
  if (batch.claims.empty()) co_return;
  std::vector<std::optional<Verdict>> results(batch.claims.size());
  co_yield verify_alike(batch.claims, effort, results);
  for (std::size_t i = 0; i < results.size(); ++i)
    verdicts[batch.places[i]] = std::move(results[i]);
  batch = Batch();
}

Steps EngineVerifier::verify(std::span<const VerifyItem> items, Effort& effort, Verdicts verdicts) {
  std::map<std::tuple<Scheme, Served, bool>, Batch> batches;
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto reading = read_claim(items[i]);
    Claim* const claim = std::get_if<Claim>(&reading);
    if (!claim) {
      verdicts[i] = std::get<Verdict>(std::move(reading));
      co_yield Steps::pause;  // it may have been verified, in rsa
      continue;
    }
    Batch& batch = batches[{claim->suite->scheme, claim->suite->served, claim->suite->signs_in_g1}];
    const std::size_t terms = std::max(claim->keys.size(), claim->messages.size());
    batch.terms += terms;
    batch.places.push_back(i);
    batch.claims.push_back(std::move(*claim));
    if (effort.spend(terms)) co_yield Steps::pause;
    if (batch.terms >= Batch::most_terms) co_yield flush(batch, effort, verdicts);
  }
  for (auto& entry : batches) co_yield flush(entry.second, effort, verdicts);
}

std::vector<Verdict> EngineVerifier::verify(std::span<const VerifyItem> items) {
  Effort effort;
  std::vector<std::optional<Verdict>> found(items.size());
  verify(items, effort, found).finish();
  std::vector<Verdict> verdicts;
  verdicts.reserve(found.size());
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the search has no limit
  for (std::optional<Verdict>& verdict : found) verdicts.push_back(std::move(verdict).value());
  return verdicts;
}

StepVerifier::StepVerifier() : verifier_(std::make_unique<EngineVerifier>()) {}
StepVerifier::~StepVerifier() = default;

Steps StepVerifier::verify(std::span<const VerifyItem> items, Effort& effort,
                           std::span<std::optional<Verdict>> verdicts) const {
  return verifier_->verify(items, effort, verdicts);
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
