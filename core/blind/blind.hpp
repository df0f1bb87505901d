// Blind signatures, in BLS or RSA. A finished one is an ordinary signature of its suite.
#pragma once

#include <string>

#include "base/wipe.hpp"
#include "pairgate/blind.hpp"

namespace pairgate::blind {

using Drafts = WipedVector<Draft>;
using Views = std::span<const ByteView>;

// One value of a list is not what it must be. The message says "is ...".
class BadValue : public std::invalid_argument {
 public:
  BadValue(std::size_t index, const std::string& fault)
      : std::invalid_argument(fault), index_(index) {}

  std::size_t index() const { return index_; }

 private:
  std::size_t index_;
};

// What a suite does.
class Scheme {
 public:
  // The signer's side. `sign` throws BadValue before it uses the secret on anything.
  virtual Bytes unblinding_key(ByteView secret) const = 0;
  virtual std::vector<Bytes> sign(ByteView secret, Views blinded) const = 0;

  // The holder's side. Both throw std::invalid_argument if the key is malformed or inconsistent.
  virtual std::vector<Bytes> blind(const PublicKey& key, const Drafts& drafts) const = 0;
  // Takes a reply to each draft. Throws BadValue unless every signature verifies.
  std::vector<Bytes> finish(const PublicKey& key, const Drafts& drafts, Views replies) const;
  // The first half of finish(), whose signatures are not yet checked.
  virtual std::vector<Bytes> unblind(const PublicKey& key, const Drafts& drafts,
                                     Views replies) const = 0;

 protected:
  ~Scheme() = default;
};

// Throws std::invalid_argument for any other suite.
const Scheme& scheme(Suite suite);

const Scheme& bls_scheme(Suite suite = Suite::g1_basic);
const Scheme& rsa_scheme();

}  // namespace pairgate::blind
