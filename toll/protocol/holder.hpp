// A unit's side of the protocol, with no storage: all of it follows from the seed.
#pragma once

#include "base/wipe.hpp"
#include "pairgate/toll/v1/payment.pb.h"
#include "pairgate/toll/v1/registration.pb.h"
#include "protocol/broadcast.hpp"
#include "protocol/link.hpp"

namespace pairgate::toll {

// A finished token. Its other secrets follow from its index.
struct HeldToken {
  std::uint64_t index = 0;
  Digest a{};
  Digest message{};
  one_time::PublicKey key{};
  Bytes signature{};
};

struct Issued {
  std::vector<HeldToken> tokens;
  bool repeat = false;    // the request had been charged before
  v1::Receipt receipt{};  // empty if the toll gave none
};

// In time-bound, the index of an interval's first token. It has Period.slots of them.
std::uint64_t first_index_of(const v1::Period& period, Seconds interval);

// What a unit shows in each call.
std::string unit_key(ByteView seed);

// One unit in one period. Safe to share between threads.
class Holder {
 public:
  // Throws std::invalid_argument if the period lacks the unit's class.
  Holder(ByteView seed, v1::Unit unit, v1::Period period);

  // Blinds, sends and checks one request, which is the same for the same arguments. Throws
  // ServiceError, and KeyListError if the key is unsound.
  Issued issue(const Link& link, std::uint64_t first_index, std::size_t count) const;

  // It is the caller who must keep from signing a conflict.
  Broadcast broadcast(const HeldToken& token, Seconds time, Place place) const;
  v1::ReturnedToken returned(const HeldToken& token) const;

 private:
  struct Secrets {
    Digest r;
    Digest s;
    Digest blinding;
    one_time::Seed key;
  };

  void derive(std::uint64_t index, Secrets& out) const;

  SecretBytes seed_;
  v1::Unit unit_;
  v1::Period period_;
  int class_index_ = 0;
};

}  // namespace pairgate::toll
