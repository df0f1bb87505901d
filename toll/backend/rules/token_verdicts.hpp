// Asking pairgated which tokens are genuine.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "pairgate/client.hpp"
#include "toll_rules/steps.hpp"

namespace pairgate::toll::backend {

// A verdict on each token by itself, a batch in each step. It yields after the last batch too, so
// that a call which is cancelled meanwhile stores nothing. Throws ServiceError, and never takes a
// failure for a verdict.
Steps<std::vector<bool>> token_verdicts(const Client& signer, std::size_t count,
                                        std::function<VerifyItem(std::size_t)> token_at);

}  // namespace pairgate::toll::backend
