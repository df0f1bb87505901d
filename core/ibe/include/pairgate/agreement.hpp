// Scott's identity-based key agreement, computed in this process. Two parties hold keys for their
// identities, from one version of an agree key. Each sends two messages, in any transport:
//
//   agreement::Party party(my_key, "bob");
//   send(party.offer());
//   send(party.confirmation(receive()));
//   const auto key = party.session_key(receive());
#pragma once

#include "pairgate/ibe.hpp"

namespace pairgate {

// The other party's message is malformed, is for another exchange, or proves nothing.
class AgreementError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace agreement {

// For one exchange, in one thread. Steps out of order, or after a failure, throw std::logic_error.
class Party {
 public:
  // Both must give the same context, which binds the key to its use. Throws std::invalid_argument
  // unless the key is in a scott suite, and the peer is another identity.
  Party(const ibe::IdentityKey& key, std::string_view peer, ByteView context = {});
  Party(Party&&) noexcept;
  Party& operator=(Party&&) noexcept;
  ~Party();

  const Bytes& offer() const;
  // These two throw AgreementError. The view, of 32 bytes, ends with this object.
  Bytes confirmation(ByteView peer_offer);
  ByteView session_key(ByteView peer_confirmation);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace agreement
}  // namespace pairgate
