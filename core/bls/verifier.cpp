#include "bls/verifier.hpp"

#include "bls/judge.hpp"
#include "pairgate/bls.hpp"

namespace pairgate {
namespace schemes {
namespace {

// Claims that wait to be judged together.
struct Docket {
  // This bounds the working memory, though one item is never split. A larger batch would be less
  // than 1% cheaper for each item.
  static constexpr std::size_t most_terms = 4096;

  std::vector<Claim> claims;
  std::vector<std::size_t> places;
  std::size_t terms = 0;
};

template <class Params>
std::vector<Verdict> judge_in(EngineVerifier::Court<Params>& court, std::span<const Claim> claims) {
  using Engine = EngineOn<Params>;
  return claims[0].suite->signs_in_g1
             ? judge<typename Engine::G1>(*court.engine, court.g2_keys, claims)
             : judge<typename Engine::G2>(*court.engine, court.g1_keys, claims);
}

}  // namespace

std::vector<Verdict> EngineVerifier::verify(std::span<const VerifyItem> items) {
  std::vector<Verdict> verdicts(items.size());
  const auto judge_all = [&](std::span<const Claim> claims) {
    const SuiteInfo& suite = *claims[0].suite;
    if (suite.scheme != Scheme::bls) return others_.verify(claims);
    if (suite.served == Served::bls12_381) return judge_in(std::get<0>(courts_), claims);
    if (suite.served == Served::alt_bn128) return judge_in(std::get<1>(courts_), claims);
    return judge_in(std::get<2>(courts_), claims);
  };
  const auto flush = [&](Docket& docket) {
    if (docket.claims.empty()) return;
    std::vector<Verdict> results = judge_all(docket.claims);
    for (std::size_t i = 0; i < results.size(); ++i)
      verdicts[docket.places[i]] = std::move(results[i]);
    docket = {};
  };

  std::map<std::tuple<Scheme, Served, bool>, Docket> dockets;
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto reading = read_claim(items[i]);
    Claim* const claim = std::get_if<Claim>(&reading);
    if (!claim) {
      verdicts[i] = std::get<Verdict>(std::move(reading));
      continue;
    }
    Docket& docket =
        dockets[{claim->suite->scheme, claim->suite->served, claim->suite->signs_in_g1}];
    docket.terms += std::max(claim->keys.size(), claim->messages.size());
    docket.places.push_back(i);
    docket.claims.push_back(std::move(*claim));
    if (docket.terms >= Docket::most_terms) flush(docket);
  }
  for (auto& [kind, docket] : dockets) flush(docket);
  return verdicts;
}

}  // namespace schemes

std::string_view kernel_name() { return schemes::engine().kernel; }

namespace bls {

struct Verifier::State {
  schemes::EngineVerifier verifier;
};

Verifier::Verifier() : state_(std::make_unique<State>()) {}
Verifier::Verifier(Verifier&&) noexcept = default;
Verifier& Verifier::operator=(Verifier&&) noexcept = default;
Verifier::~Verifier() = default;

std::vector<Verdict> Verifier::verify_batch(std::span<const VerifyItem> items) const {
  return state_->verifier.verify(items);
}

Verdict verify(const VerifyItem& item) { return schemes::EngineVerifier().verify({&item, 1})[0]; }

}  // namespace bls
}  // namespace pairgate
