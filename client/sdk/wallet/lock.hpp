#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace pairgate::wallet {

// The right to talk to the server for a wallet, held by one thread of one process. A request that
// its holder finds pending was therefore abandoned. It lives in FILE-lock for as long as it is
// held: a lock on the wallet itself would upset SQLite's.
class IssuingLock {
 public:
  // Calls `while_waiting`, which may throw, until it is free. Throws WalletError.
  IssuingLock(const std::filesystem::path& wallet, const std::function<void()>& while_waiting);
  IssuingLock(const IssuingLock&) = delete;
  IssuingLock& operator=(const IssuingLock&) = delete;
  ~IssuingLock();

 private:
  bool try_lock();

  std::string name_;
  int descriptor_ = -1;
};

}  // namespace pairgate::wallet
