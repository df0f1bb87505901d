// Verdicts on the signatures of tuples.hpp. Each is checked exactly, and their pairings share
// lanes.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "openssl/sha256.hpp"
#include "suites/claim.hpp"
#include "thesis/tuples.hpp"

namespace pairgate::thesis {

// Threads may share it.
class TupleVerifier {
 public:
  // The claims have one suite, and each has one key and one message.
  Steps verify(std::span<const suites::Claim> claims, const Effort& effort,
               std::span<std::optional<Verdict>> verdicts);
  Verdict verify(const suites::Claim& claim);

 private:
  using Reading = std::shared_ptr<const std::variant<Tuple, Verdict>>;

  Steps read_key(const SuiteInfo& suite, ByteView encoding, const Effort& effort, Reading& key);

  // A Waters key takes as long to check as a hundred signatures.
  std::mutex mutex_;
  std::map<openssl::Sha256::Digest, Reading> keys_;
  std::size_t encoded_bytes_ = 0;
};

}  // namespace pairgate::thesis
