// A wallet's SQLite file. A key's number is its position in the list.
#pragma once

#include "holder/secrets.hpp"
#include "pairgate/holder.hpp"
#include "sqlite/shared_file.hpp"
#include "token_list/key_list.hpp"

namespace pairgate::holder {

using std::chrono::sys_seconds;
using token_list::Entry;

// The tokens from index `first` on.
struct Request {
  std::uint64_t first = 0;
  std::size_t count = 0;

  friend bool operator==(const Request&, const Request&) = default;
};

struct KeyProgress {
  Request next;              // its count is 0 unless it may have been sent
  sys_seconds missing_time;  // when the list was last seen without this key
};

struct HeldToken {
  std::int64_t id;
  std::size_t key;
  TokenState state;
  Bytes message;
  Bytes signature;
};

// Safe to share between threads. Each call is one transaction, and throws WalletError.
class File : public sql::SharedFile {
 public:
  // A new file gets `seed`, and is then being restored, or else gets a random one.
  File(const std::filesystem::path& path, bool create, const std::optional<Seed>& seed);

  Seed seed();
  bool is_restoring();
  void set_restoring(bool restoring);

  token_list::KeyList list();
  // The server's list, from a request that was sent after `asked`.
  void save_list(const token_list::KeyList& list, sys_seconds asked);

  KeyProgress progress(const Entry& key);
  void set_pending(const Entry& key, std::size_t count);
  bool has_tokens(const Entry& key, Request request);
  // Moves the key's index past the request. `signatures` are one for each draft, or there are none.
  void complete(const Entry& key, Request request, const blind::Drafts& drafts,
                std::span<const Bytes> signatures, TokenState state);

  // Notes that tokens are being fetched. Returns how many are ready from an order left open.
  std::size_t open_order(std::string_view name, sys_seconds now);
  void close_order(std::string_view name);
  void drop_tokens_expired_by(sys_seconds time);

  std::vector<Token> take(std::string_view name, std::size_t count, TokenState state,
                          sys_seconds now);
  // With `only_expiring`, those that expire soon, and it counts no others.
  std::vector<Balance> balances(sys_seconds now, bool only_expiring = false);
  // A page, in the order of their ids.
  std::vector<HeldToken> tokens_after(std::int64_t id);
  // From `known`, which is read again if it lacks the key.
  const TokenKey& key_of(const HeldToken& token, token_list::KeyList& known);
};

}  // namespace pairgate::holder
