// What the interop tests share: the peer, and the check that it and Pairgate agree.
#pragma once

#include <string>
#include <vector>

#include "pairgate/bls.hpp"
#include "peers/blst_peer.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {

BlstPeer& blst();

// "valid", or the reason's name, as the peer words it.
std::string outcome(const Verdict& verdict);

bls::SecretKey random_key(Suite suite, Seeded& random);
Bytes blst_sign(const bls::SecretKey& key, ByteView message, std::string_view dst = {});
Bytes uncompressed(ByteView point);
VerifyItem signed_item(const bls::SecretKey& key, const Bytes& message);

struct Case {
  std::string name;
  VerifyItem item;
  std::string expected;  // if empty, any refusal on which both sides agree
};

// Checks each case on blst, on Pairgate alone, and in one batch with all the others.
void check_agreement(const std::vector<Case>& cases);

}  // namespace pairgate::test
