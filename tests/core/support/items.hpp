// Signed items for the scheme tests.
#pragma once

#include "core/support/points.hpp"
#include "pairgate/bls.hpp"
#include "support/catch.hpp"
#include "support/ietf_suites.hpp"

namespace pairgate::test {

inline bls::SecretKey seeded_key(Seeded& random, Suite suite) {
  return bls::SecretKey::derive(suite, random.bytes(32));
}

inline VerifyItem signed_item(const bls::SecretKey& key, const Bytes& message) {
  return {std::string(suite_alias(key.suite())), key.public_key(), message, key.sign(message)};
}

// One item for all the keys, which sign messages[i], or else the only message.
inline VerifyItem aggregate_item(std::span<const bls::SecretKey> keys,
                                 std::vector<Bytes> messages) {
  VerifyItem item{.suite = std::string(suite_alias(keys[0].suite()))};
  std::vector<Bytes> signatures;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    item.public_keys.push_back(keys[i].public_key());
    signatures.push_back(keys[i].sign(messages[i % messages.size()]));
  }
  item.signature = bls::aggregate(keys[0].suite(), signatures);
  if (messages.size() == 1) {
    item.message = messages[0];
  } else {
    item.messages = std::move(messages);
  }
  return item;
}

inline Bytes infinity_like(const Bytes& compressed) {
  Bytes bytes(compressed.size());
  bytes.at(0) = 0xc0;
  return bytes;
}

inline Bytes negated(Bytes compressed) {
  compressed.at(0) ^= 0x20;
  return compressed;
}

// Calls action(Points<G>{}) for the group that a compressed point is in.
template <class Action>
Bytes in_group_of(const Bytes& compressed, Action action) {
  const bool in_g1 = compressed.size() == curve::Encoding<bls12_381::G1>::compressed_size;
  return in_g1 ? action(Points<bls12_381::G1>{}) : action(Points<bls12_381::G2>{});
}

inline Bytes uncompressed(const Bytes& compressed) {
  return in_group_of(compressed, [&]<class P>(P) {
    return P::encoded(P::decoded(compressed), curve::Form::uncompressed);
  });
}

inline Bytes plus_generators(const Bytes& compressed, int count) {
  return in_group_of(compressed, [&]<class P>(P) {
    return P::encoded(P::decoded(compressed) + P::times(P::generator(), count));
  });
}

inline Bytes plus_small_order(Seeded& random, const Bytes& compressed) {
  return in_group_of(compressed, [&]<class P>(P) {
    return P::encoded(P::decoded(compressed) + P::of_order(random, P::small_orders()[0]));
  });
}

// "valid", or the reason's name.
inline std::string outcome(const Verdict& verdict) {
  return verdict.valid ? "valid" : std::string(reason_name(verdict.reason));
}

inline std::string outcome(const VerifyItem& item) { return outcome(bls::verify(item)); }

inline Suite each_suite() {
  return ietf_suites()[GENERATE(range(std::size_t{0}, ietf_suites().size()))];
}

}  // namespace pairgate::test
