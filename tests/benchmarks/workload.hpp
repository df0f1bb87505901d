// Batches of real signatures on messages that neither side has seen.
#pragma once

#include <vector>

#include "pairgate/bls.hpp"

namespace pairgate::bench {

inline constexpr std::size_t batch_size = 1024;

struct Workload {
  std::vector<VerifyItem> items;
  std::vector<bool> valid;

  Workload first(std::ptrdiff_t count) const;
  // Throws unless these are the right verdicts.
  void check(const std::vector<Verdict>& verdicts) const;
};

// 32 bytes.
Bytes random_message();

std::vector<bls::SecretKey> new_keys(Suite suite, std::size_t count);

// The keys take turns to sign `count` random 32-byte messages.
Workload fresh_signatures(std::span<const bls::SecretKey> keys, std::size_t count = batch_size);

// Each key signs the same random message.
Workload fresh_attestations(std::span<const bls::SecretKey> keys);

// Changes the message of `count` items at random places. The signatures stay well formed, so only a
// search by pairings can find them.
Workload with_bad_signatures(Workload workload, std::size_t count);

}  // namespace pairgate::bench
