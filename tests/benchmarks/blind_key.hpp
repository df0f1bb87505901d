// Both parties to a blind signature, in this process.
#pragma once

#include "blind/blind.hpp"
#include "workload.hpp"

namespace pairgate::bench {

struct Blinded {
  blind::Drafts drafts;
  std::vector<Bytes> messages;
};

class BlindKey {
 public:
  // A new key, in g1-basic or rsa.
  explicit BlindKey(Suite suite);

  ByteView secret() const { return secret_; }

  // Of random messages.
  Blinded blind(std::size_t count) const;
  std::vector<Bytes> sign(std::span<const Bytes> blinded) const;
  // Throws unless every reply unblinds to a valid signature.
  Workload finish(const Blinded& blinded, std::span<const Bytes> replies) const;

 private:
  const blind::Scheme& scheme_;
  SecretBytes secret_;
  blind::PublicKey key_;
};

}  // namespace pairgate::bench
