// The holder's side of blind signatures, for protocols that choose their own messages. For plain
// tokens, use a Wallet. Client::sign_blinded is the step between these two.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "pairgate/types.hpp"

namespace pairgate::blind {

// As a TokenKey has it.
struct PublicKey {
  Suite suite = Suite::g1_basic;  // any that serves tokens
  std::string dst{};              // replaces the suite's domain tag, unless empty
  Bytes verifying{};
  Bytes unblinding{};  // in BLS, the secret times G1's generator
};

// A message to get signed, and the secret random bytes that decide how it is blinded. Whoever
// learns those can link the signature to its request.
struct Draft {
  std::array<std::uint8_t, 32> message;
  std::array<std::uint8_t, 32> seed;
};

// The same drafts give the same bytes. Throws std::invalid_argument if the key is malformed, or its
// halves do not match.
std::vector<Bytes> blind(const PublicKey& key, std::span<const Draft> drafts);

// An ordinary signature on each message. Throws std::invalid_argument unless they all verify.
std::vector<Bytes> finish(const PublicKey& key, std::span<const Draft> drafts,
                          std::span<const Bytes> blind_signatures);

}  // namespace pairgate::blind
