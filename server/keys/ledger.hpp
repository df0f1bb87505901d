// What has been issued and spent under each token key.
#pragma once

#include <array>
#include <atomic>
#include <map>

#include "token_list/key_list.hpp"

namespace pairgate::keys {

// Where an entry of the list stands in the ledger. These numbers are stored.
enum class Standing {
  open = 0,
  suspended = 1,  // by a setback, or by damage
  closed = 2,     // expired for good, whatever the clock says later
  purged = 3,     // and its spent set and its issuances are gone
};

// By position, for the entries that are not purged.
using Standings = std::map<std::size_t, Standing>;

// One request to issue tokens.
struct Charge {
  enum class Result {
    stale,  // a restore has taken the key away
    charged,
    repeat,
    id_reused,
    closed,
    not_issuing,
    over_quota,
    over_cap,
  };

  token_list::EntryPtr key;
  std::string caller{};
  Bytes request_id{};
  openssl::Sha256::Digest digest{};  // of the key and the messages
  std::uint64_t count = 0;
  std::uint64_t quota = 0;  // 0 for none
  bool is_in_window = false;

  Result result = Result::stale;
  std::uint64_t remaining = 0;  // under the limit that it is over
};

// The spend of a token that has been verified.
struct Mark {
  using Digest = std::array<std::uint8_t, 16>;

  const token_list::Entry* key = nullptr;
  Digest token{};           // of its message
  Digest spender{};         // of the caller and the context
  bool is_expired = false;  // then only a repeat succeeds

  RedeemOutcome outcome = RedeemOutcome::suspended;
  bool repeat = false;
};

struct Issuance {
  std::size_t key;
  Bytes request_id;
  std::uint32_t count;
};

struct Meter {
  std::string caller;
  std::uint64_t issued;
};

// Whether the spent sets have been checked, as they must be before a spend.
struct Clearance {
  std::atomic<bool> is_decided = true;  // until then, spends should wait
  std::atomic<bool> is_granted = true;
};

// Safe to share between threads. A write is atomic, and durable when it returns. Calls throw
// Refusal if they fail. A key's number is its position in the list.
class Ledger {
 public:
  virtual ~Ledger() = default;

  // Sets the result that the charge would get now, and writes nothing.
  virtual void preview(Charge& charge) = 0;
  virtual const Clearance& clearance() = 0;
  // Sets each one's result, as if they came one after another. Marks need the clearance.
  virtual void commit(std::span<Charge* const> charges, std::span<Mark* const> marks) = 0;

  // In the order of their ids, and of their callers' names.
  virtual std::vector<Issuance> issuances(const std::string& caller, ByteView after,
                                          std::size_t limit) = 0;
  virtual std::vector<Meter> meters(std::size_t key, const std::optional<std::string>& after,
                                    std::size_t limit) = 0;

  virtual Standings standings() = 0;
  // Records a setback on the operator's word, and returns how many keys were open until then.
  virtual std::size_t suspend() = 0;
  // Whether a setback is unanswered, a key is suspended, or damage is not mended.
  virtual bool is_in_doubt() = 0;
  // Records that the operator knows of the setbacks so far. It resumes no key.
  virtual void answer_setbacks() = 0;
  // Answers them too, and returns how many of the keys were suspended. A damaged ledger is first
  // made to agree with itself.
  virtual std::size_t resume(std::span<const token_list::EntryPtr> keys) = 0;
  // Closes the key, and deletes a short run of its rows. Returns whether it is now purged.
  virtual bool purge(const token_list::Entry& key) = 0;
};

}  // namespace pairgate::keys
