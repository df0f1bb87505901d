// Anonymous tokens, and the keys that issue them.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "pairgate/types.hpp"

namespace pairgate {

// An ordinary signature on a random message, which its issuer has never seen. Whoever has it can
// spend it.
struct Token {
  std::string key_name;
  std::uint32_t key_version = 0;
  Bytes message{};
  Bytes signature{};

  // What a holder sends to a backend: the encoding, in hex.
  std::string text() const;
  // Takes either case, after "0x" or not, with white space round it. Nothing if it is no token.
  static std::optional<Token> parse(std::string_view text);

  Bytes encode() const;
  static std::optional<Token> decode(ByteView encoding);

  friend bool operator==(const Token&, const Token&) = default;
};

// Names one attempt to spend a token. The backend makes it, and keeps it for its retries.
struct SpendContext {
  std::array<std::uint8_t, 16> bytes{};

  static SpendContext random();

  friend bool operator==(const SpendContext&, const SpendContext&) = default;
};

struct Spend {
  std::string token;  // as the holder sent it; any text gets an outcome
  SpendContext context;
};

// Later releases may add values, none of which means accepted.
enum class RedeemOutcome {
  unspecified = 0,
  accepted = 1,
  already_spent = 2,  // it is genuine, but another caller or context spent it
  invalid = 3,
  unknown_key = 4,  // it is of another key than the one named, or of no listed version
  expired_key = 5,
  suspended = 6,  // not judged, and it keeps its value: try again once the operator has acted
};

// The enumerator's name.
std::string_view outcome_name(RedeemOutcome outcome);

struct Redemption {
  RedeemOutcome outcome = RedeemOutcome::unspecified;
  // This caller and context had this success before, perhaps in an attempt whose reply was lost.
  bool repeat = false;
  std::uint32_t key_version = 0;
  std::string detail{};  // a sentence for people, which may change; empty if it was accepted

  bool accepted() const { return outcome == RedeemOutcome::accepted; }
};

// How a new version of a token key issues. What is not set is as in the version before, or for the
// first has the default.
struct TokenTerms {
  std::optional<std::chrono::sys_seconds> start_time{};  // the earliest that is allowed
  std::optional<std::chrono::seconds> window{};          // how long it issues: 30 days
  std::optional<std::chrono::seconds> grace{};           // how long after that it redeems: 30 days
  std::optional<std::uint64_t> cap{};                    // tokens in all: 2^30
  std::optional<std::uint64_t> quota{};  // tokens for one caller: 0, which is no limit
  std::optional<bool> renew{};           // whether the server adds the next version: yes

  friend bool operator==(const TokenTerms&, const TokenTerms&) = default;
};

// One version of a token key, as the server's signed list has it.
struct TokenKey {
  std::string key_name;
  std::uint32_t key_version = 0;
  std::string suite{};  // an ID
  std::string dst{};    // replaces the suite's domain tag, unless empty
  Bytes public_key{};
  Bytes unblinding_key{};
  std::chrono::sys_seconds announce_time{};
  std::chrono::sys_seconds start_time{};   // it issues from this
  std::chrono::sys_seconds end_time{};     // until this,
  std::chrono::sys_seconds expire_time{};  // and redeems until this
  std::uint64_t cap = 0;
  std::uint64_t quota = 0;
  bool renew = false;
};

// The list, once its signature and its rules have been checked.
struct TokenKeyList {
  std::vector<TokenKey> keys;
  // "SIZE:HASH". Two holders with the same head were shown the same list.
  std::string head;
  // The whole list with its signature, which a restored server can take back.
  Bytes encoding;

  // Returns only if this list is the one that has another holder's head, or extends it. Throws
  // KeyListError if they have forked, or if that head is longer, which leaves it unknown; and
  // std::invalid_argument if it is no head.
  void check_head(std::string_view other) const;
};

// The list breaks a rule that protects holders, or is not the one that was seen before. Getting
// tokens from this server could tag the holder.
class KeyListError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pairgate
