// The calls behind Client, as it documents them.
#pragma once

#include "pairgate/client.hpp"
#include "pairgate/v1/verification.pb.h"
#include "sdk/async_pool.hpp"
#include "sdk/batch.hpp"
#include "sdk/connection.hpp"

struct pairgate::Client::State : sdk::Connection {
  // Null in the client that an asynchronous call is given, which must not keep the pool alive.
  std::shared_ptr<sdk::AsyncPool> pool;
};

namespace pairgate::sdk {

std::uint64_t verify_stream(const Connection& connection, const ItemSource& source,
                            const VerdictSink& sink);

Bytes aggregate(const Connection& connection, Suite suite, std::span<const Bytes> signatures);

// Throws ServiceError unless the server gave one answer for each item of the batch.
inline std::vector<Verdict> checked_verdicts(const Connection& connection, const Batch& batch,
                                             const Batch::Verdicts& answers) {
  if (static_cast<std::size_t>(answers.size()) != batch.size()) {
    throw connection.bad_response("gave " + std::to_string(answers.size()) + " verdicts on " +
                                  std::to_string(batch.size()) + " items");
  }
  return batch.verdicts(answers);
}

}  // namespace pairgate::sdk
