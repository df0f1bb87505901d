// BLS signatures (draft-irtf-cfrg-bls-signature), and those of Boneh-Boyen and Waters, computed in
// this process. In a scott suite, a signature is an identity's key.
//
// Everything that touches a secret key runs in constant time, and signing is deterministic.
// Calls need 1 MiB of stack. Their time and memory grow with the input, which has no limit here:
// an aggregate in an aug suite hashes its message once for each key.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "pairgate/types.hpp"

namespace pairgate {

// The arithmetic kernel in use: "portable", "adx" or "ifma". It is the fastest that this CPU runs,
// or the one that PAIRGATE_KERNEL names. If that one is unknown or cannot run here, this and every
// other call below throws std::runtime_error.
std::string_view kernel_name();

namespace bls {

// A signing key for one suite. It is wiped when destroyed, and safe to share between threads.
class SecretKey {
 public:
  // From the system's random generator.
  static SecretKey generate(Suite suite);
  // KeyGen of draft 04, which is also EIP-2333's master key. Throws std::invalid_argument if `ikm`
  // has fewer than 32 bytes.
  static SecretKey derive(Suite suite, ByteView ikm, ByteView key_info = {});
  // KeyGen of draft 05, where the caller chooses the salt.
  static SecretKey derive_with_salt(Suite suite, ByteView ikm, ByteView salt,
                                    ByteView key_info = {});
  // Throws std::invalid_argument unless `bytes` is a big-endian number from 1 to r - 1, in 32
  // bytes, or 52 on bls24-509.
  static SecretKey from_bytes(Suite suite, ByteView bytes);

  SecretKey(SecretKey&&) noexcept;
  SecretKey& operator=(SecretKey&&) noexcept;
  ~SecretKey();

  Suite suite() const;
  // The secret, big-endian. The view ends with this key.
  ByteView bytes() const;
  const Bytes& public_key() const;

  // A `dst` that is not empty replaces the suite's domain tag.
  Bytes sign(ByteView message, std::string_view dst = {}) const;
  std::vector<Bytes> sign_batch(std::span<const Bytes> messages, std::string_view dst = {}) const;
  // Throws std::invalid_argument outside the pop suites.
  Bytes prove_possession() const;

 private:
  struct State;
  explicit SecretKey(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

Verdict verify(const VerifyItem& item);

// Throws std::invalid_argument outside the pop suites.
Verdict verify_possession(Suite suite, ByteView public_key, ByteView proof);

// The sum of the signatures. Throws InputError, naming the index, if one is malformed or outside
// its subgroup, and std::invalid_argument if there are none.
Bytes aggregate(Suite suite, std::span<const Bytes> signatures);

// One signer's signature on a set of messages. An ordinary signature is one on a single message.
struct MultiSignature {
  std::vector<Bytes> messages;
  Bytes signature;
};

// For the union of their messages. Throws as aggregate() does, and InputError if two share a
// message. Nothing is verified.
MultiSignature combine(Suite suite, std::span<const MultiSignature> parts);

// Verifies batches, and remembers checked public keys between them, in 15 to 35 MB for each curve.
// Threads may share one, and then share those keys.
class Verifier {
 public:
  Verifier();
  Verifier(Verifier&&) noexcept;
  Verifier& operator=(Verifier&&) noexcept;
  ~Verifier();

  // For each item, in order, the verdict that verify() gives it. Any mix of suites, keys and
  // malformed items is fine. Each random check passes a bad signature with probability 2^-64.
  std::vector<Verdict> verify_batch(std::span<const VerifyItem> items) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bls
}  // namespace pairgate
