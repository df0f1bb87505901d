// drand's timelock files: age files whose key is encrypted to a round, which that round's beacon
// opens.
#pragma once

#include "pairgate/ibe.hpp"

namespace pairgate::timelock {

// A drand network, as its /info describes it.
struct Chain {
  std::string scheme;
  Bytes public_key;
  std::uint32_t period = 0;       // seconds
  std::int64_t genesis_time = 0;  // when round 1 is due
  Bytes genesis_seed;
  std::string beacon_id;

  Bytes hash() const;
  // The first round that is due at or after this time.
  std::uint64_t round_at(std::int64_t time) const;
};

const Chain& quicknet();

enum class Form { binary, armored };

// Throws std::invalid_argument if the chain is malformed or cannot lock, or the round is 0.
void encrypt(const Chain& chain, std::uint64_t round, Form form, const ByteReader& plaintext,
             const ByteWriter& out);

// The round and the chain that a file was opened as.
struct Opened {
  std::uint64_t round = 0;
  Bytes chain_hash;
  // Whether the signature was checked to be that round's beacon. A writer can lock a file to a key
  // of their own under any label, and then offer a "beacon" that only they can make.
  bool is_checked = false;
};

// Takes either form. Throws DecryptionError, also for a signature that is no point. Each piece that
// is written is authentic, but the plaintext is whole only if this returns. Given a chain, the file
// must name it. The beacon is checked if the file names that chain or quicknet.
Opened decrypt(ByteView signature, const ByteReader& file, const ByteWriter& plaintext,
               const Chain* chain = nullptr);

}  // namespace pairgate::timelock
