// The vocabulary shared by the in-process library and the client SDK.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pairgate {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

// A scheme on a curve; docs/reference/suites.md defines each. Those whose names have no curve are
// on bls12-381. Later releases may add values.
enum class Suite {
  // The IETF's BLS ciphersuites, named by the group that holds the signature.
  g1_basic,
  g1_aug,
  g1_pop,
  g2_basic,
  g2_aug,
  g2_pop,
  rsa,  // for tokens: RFC 9474's RSABSSA-SHA384-PSS-Deterministic
  alt_bn128_g1_basic,
  alt_bn128_g1_aug,
  alt_bn128_g1_pop,
  alt_bn128_g2_basic,
  alt_bn128_g2_aug,
  alt_bn128_g2_pop,
  alt_bn128_keccak,  // g1_basic with Keccak-256 and uncompressed points, for drand and the EVM
  bls24_509_g1_basic,
  bls24_509_g1_aug,
  bls24_509_g1_pop,
  bls24_509_g2_basic,
  bls24_509_g2_aug,
  bls24_509_g2_pop,
  // Boneh and Boyen's signatures, Waters's in two forms, and Scott's key agreement.
  bb,
  waters1,
  waters2,
  scott,
  alt_bn128_bb,
  alt_bn128_waters1,
  alt_bn128_waters2,
  alt_bn128_scott,
  bls24_509_bb,
  bls24_509_waters1,
  bls24_509_waters2,
  bls24_509_scott,
};

std::span<const Suite> all_suites();
// Those whose signatures can be aggregated and combined.
std::span<const Suite> bls_suites();
// For example "bls12-381". Empty for rsa.
std::string_view suite_curve(Suite suite);
// For example "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_".
std::string_view suite_id(Suite suite);
// For example "g1-basic".
std::string_view suite_alias(Suite suite);
// Takes an ID or an alias, in any letter case.
std::optional<Suite> parse_suite(std::string_view name);

// What a stored key may be used for. Later releases may add values.
enum class KeyPurpose { unknown = 0, sign = 1, token = 2, ibe = 3, agree = 4 };

// Whether a key for this purpose can be in this suite.
bool suite_serves(Suite suite, KeyPurpose purpose);

// Whether a version of a stored key can be used. Later releases may add values.
enum class KeyState {
  unknown = 0,
  enabled = 1,
  disabled = 2,
  destroyed = 3,
  corrupt = 4,
  lost = 5
};

// The enumerator's name, or "unknown" for a value from a later release.
std::string_view purpose_name(KeyPurpose purpose);
std::string_view state_name(KeyState state);

// Why an item is not valid. Later releases may add values; a number never changes its meaning.
enum class Reason {
  unspecified = 0,  // the item is valid, or a newer server gave a reason unknown to this release
  mismatch = 1,     // well formed, but not a signature by these keys on these messages
  unknown_suite = 2,
  conflicting_fields = 3,  // fields that exclude each other, such as message and messages
  no_public_key = 4,
  message_count = 5,       // no message, or not one for each key
  duplicate_messages = 6,  // an aggregate in a basic suite, or a multi-signature
  public_key_length = 7,
  public_key_encoding = 8,  // wrong flag bits, or a coordinate that is not reduced
  public_key_not_on_curve = 9,
  public_key_not_in_subgroup = 10,
  public_key_infinity = 11,  // also keys that share a message, and sum to infinity
  signature_length = 12,
  signature_encoding = 13,
  signature_not_on_curve = 14,
  signature_not_in_subgroup = 15,
  too_large = 16,                // past a server's limit for one item; never given in process
  unknown_key = 17,              // no stored key of this name, or no such version
  key_disabled = 18,             // the named version, or every version, is disabled or destroyed
  public_key_inconsistent = 19,  // its parts in G1 and in G2 are not of the same secret
};

// The enumerator's name, for example "signature_length".
std::string_view reason_name(Reason reason);

struct Verdict {
  bool valid = false;
  Reason reason = Reason::unspecified;
  std::string detail;             // a sentence for people, which may change; empty if valid
  std::uint32_t key_version = 0;  // of the stored key that made a valid signature

  friend bool operator==(const Verdict&, const Verdict&) = default;
};

// One signature, aggregate or proof to verify. In the BLS suites, points may be compressed or not.
// The others have single signatures only. An rsa public key is a SubjectPublicKeyInfo in DER.
//
//   public_key, message      a signature
//   key_name, message        a signature by a key that a server stores, in that key's suite
//   public_key, messages     one signer's multi-signature on a set of messages; also by key_name
//   public_keys, messages    an aggregate, with one message for each key
//   public_keys, message     an aggregate on one message. In the pop suites this is fast aggregate
//                            verification, and the caller vouches for each key's proof of
//                            possession. In the others the message is repeated for each key.
//   public_key, proof        a key's proof of possession, in the pop suites; also by key_name
struct VerifyItem {
  std::string suite{};  // an ID or an alias
  Bytes public_key{};
  std::optional<Bytes> message{};
  Bytes signature{};
  std::string dst{};  // replaces the suite's domain tag, unless empty
  std::vector<Bytes> public_keys{};
  std::vector<Bytes> messages{};
  std::string key_name{};
  std::uint32_t key_version = 0;  // if 0, the enabled versions are tried, newest first
  std::optional<Bytes> proof{};   // in place of the message and the signature
  // Lets public keys stand beside key_name. Each must then be of an enabled version of that key.
  bool match_public_keys = false;
};

// Thrown where a malformed point leaves no result to return, as in aggregation.
class InputError : public std::invalid_argument {
 public:
  InputError(Reason reason, const std::string& detail)
      : std::invalid_argument(detail), reason_(reason) {}

  Reason reason() const noexcept { return reason_; }

 private:
  Reason reason_;
};

}  // namespace pairgate
