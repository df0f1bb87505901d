#include "ibe/timelock.hpp"

#include <charconv>
#include <set>

#include "base/hex.hpp"
#include "base/packing.hpp"
#include "ibe/age.hpp"
#include "ibe/armor.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::timelock {
namespace {

constexpr std::string_view stanza_type = "tlock";

ibe::Target target_of(const Chain& chain, ByteView identity) {
  if (chain.scheme == "bls-unchained-g1-rfc9380")
    return {Suite::g1_basic, {}, chain.public_key, identity};
  if (chain.scheme == "pedersen-bls-unchained")
    return {Suite::g2_basic, {}, chain.public_key, identity};
  // It hashes to G1 under G2's tag.
  if (chain.scheme == "bls-unchained-on-g1")
    return {Suite::g1_basic, suite_id(Suite::g2_basic), chain.public_key, identity};
  throw std::invalid_argument(
      chain.scheme == "pedersen-bls-chained"
          ? "a chained network cannot lock a file, as its future messages are unknown"
          : "the chain's scheme is not one of drand's unchained schemes on BLS12-381");
}

openssl::Sha256::Digest identity_of(std::uint64_t round) {
  Bytes bytes;
  put_number(bytes, round, 8);
  return openssl::Sha256().add(bytes).finish();
}

// Only the one spelling that drand writes. Another could show a person one chain or round, and this
// code another.
Opened label_of(std::span<const std::string> arguments) {
  Opened label;
  if (arguments.size() == 3) {
    const std::string& round = arguments[1];
    std::from_chars(round.data(), round.data() + round.size(), label.round);
    label.chain_hash = from_hex<Bytes>(arguments[2]);
    if (label.round != 0 && std::to_string(label.round) == round &&
        label.chain_hash.size() == openssl::Sha256::Digest().size() &&
        to_hex(label.chain_hash) == arguments[2])
      return label;
  }
  throw DecryptionError(
      "its header is malformed: a tlock line has a round in plain digits, and a chain's hash in 64 "
      "lower-case hex digits");
}

std::optional<SecretBytes> unwrapped_with(ByteView signature, ByteView body) try {
  const Suite suite = signature.size() == 48 ? Suite::g1_basic : Suite::g2_basic;
  return ibe::unwrap(suite, signature, body, age::file_key_size);
} catch (const std::invalid_argument& fault) {
  throw DecryptionError(std::string("the signature is malformed: ") + fault.what());
}

SecretBytes file_key_in(std::span<const age::Stanza> stanzas, ByteView signature,
                        const Chain* required, Opened& opened) {
  if (signature.size() != 48 && signature.size() != 96) {
    throw DecryptionError("a beacon's signature has 48 or 96 bytes, not " +
                          std::to_string(signature.size()));
  }
  std::vector<std::pair<Opened, ByteView>> locks;
  std::set<std::string_view> chains;
  for (const age::Stanza& stanza : stanzas) {
    if (stanza.arguments[0] != stanza_type) continue;
    Opened label = label_of(stanza.arguments);
    // Only a chain's first lock counts, or a file could show one round and open at an earlier one.
    if (chains.insert(stanza.arguments[2]).second)
      locks.emplace_back(std::move(label), stanza.body);
  }
  if (locks.empty()) throw DecryptionError("it is an age file, but not a timelock file");

  const Chain& known = required ? *required : quicknet();
  const Bytes known_hash = known.hash();
  std::string fault;
  for (auto& [label, body] : locks) {
    label.is_checked = label.chain_hash == known_hash;
    const std::string wanted =
        "round " + std::to_string(label.round) + " of the chain " + to_hex(label.chain_hash);
    if (required && !label.is_checked) {
      if (fault.empty()) fault = "it is locked to " + wanted + ", not to the chain that was given";
      continue;
    }
    auto key = unwrapped_with(signature, body);
    if (key && (!label.is_checked ||
                ibe::is_key_of(target_of(known, identity_of(label.round)), signature))) {
      opened = std::move(label);
      return std::move(*key);
    }
    fault = "the signature is not that of " + wanted + ", or the file is changed";
  }
  throw DecryptionError(fault);
}

}  // namespace

Bytes Chain::hash() const {
  Bytes facts;
  put_number(facts, period, 4);
  put_number(facts, genesis_time, 8);
  put_bytes(facts, public_key);
  put_bytes(facts, genesis_seed);
  if (beacon_id != "default") put_bytes(facts, view_of(beacon_id));
  const auto digest = openssl::Sha256().add(facts).finish();
  return {digest.begin(), digest.end()};
}

std::uint64_t Chain::round_at(std::int64_t time) const {
  if (period == 0) throw std::invalid_argument("the chain's period is 0");
  return time <= genesis_time ? 1 : (time - genesis_time + period - 1) / period + 1;
}

const Chain& quicknet() {
  static const Chain chain{
      "bls-unchained-g1-rfc9380",
      from_hex<Bytes>(
          "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a"
          "2d1064510d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76"
          "eae8991ef5ece45a"),
      3,
      1692803367,
      from_hex<Bytes>("f477d5c89f21a17c863a7f937c6a6d15859414d2be09cd448d4279af331c5d3e"),
      "quicknet"};
  return chain;
}

void encrypt(const Chain& chain, std::uint64_t round, Form form, const ByteReader& plaintext,
             const ByteWriter& out) {
  if (round == 0) throw std::invalid_argument("rounds count from 1");
  const auto identity = identity_of(round);
  const SecretBytes file_key = ibe::random_secret(age::file_key_size);
  const age::Stanza stanza{
      {std::string(stanza_type), std::to_string(round), to_hex(chain.hash())},
      ibe::wrap(target_of(chain, identity), file_key, ibe::random_secret(age::file_key_size))};

  const auto write = [&](const ByteWriter& to) { age::write(stanza, file_key, plaintext, to); };
  if (form == Form::armored) {
    ibe::write_armored(out, write);
  } else {
    write(out);
  }
}

Opened decrypt(ByteView signature, const ByteReader& file, const ByteWriter& plaintext,
               const Chain* chain) {
  Opened opened;
  const auto unwrap = [&](std::span<const age::Stanza> all) {
    return file_key_in(all, signature, chain, opened);
  };
  age::read(ibe::unarmored(file), unwrap, plaintext);
  return opened;
}

}  // namespace pairgate::timelock
