#include "schemes/verifier.hpp"

#include "pairgate/bls.hpp"
#include "schemes/judge.hpp"

namespace pairgate {
namespace schemes {
namespace {

// The claims of one signature group that wait to be judged together.
template <class S>
class Docket {
 public:
  using Cache = KeyCache<typename Sides<S>::KeyGroup>;

  Docket(const Engine& engine, Cache& cache) : engine_(engine), cache_(cache) {}

  void add(const Claim& claim, Verdict& verdict) {
    claims_.push_back(claim);
    verdicts_.push_back(&verdict);
    keys_ += claim.keys.size();
    if (keys_ >= most_keys) flush();
  }

  void flush() {
    if (claims_.empty()) return;
    std::vector<Verdict> results = judge<S>(engine_, cache_, claims_);
    for (std::size_t i = 0; i < results.size(); ++i) *verdicts_[i] = std::move(results[i]);
    claims_.clear();
    verdicts_.clear();
    keys_ = 0;
  }

 private:
  // This bounds the working memory, though one item is never split. A larger batch would be less
  // than 1% cheaper for each item.
  static constexpr std::size_t most_keys = 4096;

  const Engine& engine_;
  Cache& cache_;
  std::vector<Claim> claims_;
  std::vector<Verdict*> verdicts_;
  std::size_t keys_ = 0;
};

}  // namespace

std::vector<Verdict> EngineVerifier::verify(std::span<const VerifyItem> items) {
  std::vector<Verdict> verdicts(items.size());
  Docket<G1> in_g1(engine_, g2_keys_);
  Docket<G2> in_g2(engine_, g1_keys_);
  for (std::size_t i = 0; i < items.size(); ++i) {
    auto reading = read_claim(items[i]);
    const Claim* claim = std::get_if<Claim>(&reading);
    if (!claim) {
      verdicts[i] = std::get<Verdict>(std::move(reading));
    } else if (claim->suite->signs_in_g1) {
      in_g1.add(*claim, verdicts[i]);
    } else {
      in_g2.add(*claim, verdicts[i]);
    }
  }
  in_g1.flush();
  in_g2.flush();
  return verdicts;
}

}  // namespace schemes

std::string_view kernel_name() { return schemes::engine().kernel; }

namespace bls {

struct Verifier::State {
  schemes::EngineVerifier verifier{schemes::engine()};
};

Verifier::Verifier() : state_(std::make_unique<State>()) {}
Verifier::Verifier(Verifier&&) noexcept = default;
Verifier& Verifier::operator=(Verifier&&) noexcept = default;
Verifier::~Verifier() = default;

std::vector<Verdict> Verifier::verify_batch(std::span<const VerifyItem> items) const {
  return state_->verifier.verify(items);
}

Verdict verify(const VerifyItem& item) {
  return schemes::EngineVerifier(schemes::engine()).verify({&item, 1})[0];
}

}  // namespace bls
}  // namespace pairgate
