#pragma once

#include "holder/file.hpp"
#include "holder/issuer.hpp"

namespace pairgate::holder {

using Clock = std::function<sys_seconds()>;

// One session of a wallet with its server. Calls throw as Wallet's do.
//
// A key's tokens are numbered, and are asked for in order, one request at a time. The request is on
// disk before it is sent, and all its bytes derive from the seed, so it can always be sent again.
class Issuing {
 public:
  // Waits for any other session to end, and brings the wallet's list up to date.
  Issuing(File& file, const Issuer& issuer, const Clock& clock);

  const token_list::KeyList& list() const { return list_; }
  std::size_t issue(std::string_view name, std::size_t count);
  // Replays the requests in the server's record whose tokens the wallet lacks.
  void restore();

 private:
  // Whether a request may have been sent by an earlier call, or an earlier process.
  enum class Sent { never, perhaps };

  std::size_t fill(std::string_view name, std::size_t count, std::size_t gained);
  std::size_t resume(const Entry& key);
  const Entry& choose(std::string_view name, const Entry* closed) const;
  // Returns how many tokens are now ready.
  std::size_t fetch(const Entry& key, Request request, Sent sent);
  void catch_up();
  // False if its tokens may yet be had, but not now.
  bool replay(const Entry& key, Request request);
  void keep(const Entry& key, Request request, const blind::Drafts& drafts, const IssueReply& reply,
            TokenState state);

  File& file_;
  const Issuer& issuer_;
  const Clock& clock_;
  FileLock lock_;
  Seed seed_;
  token_list::KeyList list_;
  int catch_ups_ = 0;
};

}  // namespace pairgate::holder
