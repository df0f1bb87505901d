#include "toll_rules/token_verdicts.hpp"

#include <algorithm>

namespace pairgate::toll::backend {
namespace {

// A bad token costs a pairing, and a good one a small part of that. So a batch is brief only if it
// would be so with none but bad ones, and is large only while few have been.
constexpr std::size_t brief_batch = 64;
constexpr std::size_t full_batch = 1024;
constexpr std::size_t few_is_one_in = 4;

// Returns how many were bad.
std::size_t add_verdicts(const Client& signer, const std::vector<VerifyItem>& tokens,
                         std::vector<bool>& valid) {
  std::size_t bad = 0;
  for (const Verdict& verdict : signer.verify_batch(tokens)) {
    const bool blames_token =
        verdict.reason == Reason::mismatch ||
        (verdict.reason >= Reason::signature_length && verdict.reason <= Reason::too_large);
    if (!verdict.valid && !blames_token)
      throw ServiceError(ServiceError::Code::internal, "", "it judged no token: " + verdict.detail);
    valid.push_back(verdict.valid);
    bad += verdict.valid ? 0 : 1;
  }
  return bad;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine must own it
Steps<std::vector<bool>> token_verdicts(const Client& signer, std::size_t count,
                                        std::function<VerifyItem(std::size_t)> token_at) {
  std::vector<bool> valid;
  std::size_t bad = 0;
  while (valid.size() < count) {
    const std::size_t most = bad * few_is_one_in > valid.size() ? brief_batch : full_batch;
    const std::size_t size = std::min(most, count - valid.size());
    if (size > brief_batch || !valid.empty())
      co_yield size > brief_batch ? NextStep::lengthy : NextStep::brief;
    std::vector<VerifyItem> tokens;
    tokens.reserve(size);
    for (std::size_t i = 0; i < size; ++i) tokens.push_back(token_at(valid.size() + i));
    bad += add_verdicts(signer, tokens, valid);
  }
  if (count > 0) co_yield NextStep::brief;
  co_return valid;
}

}  // namespace pairgate::toll::backend
