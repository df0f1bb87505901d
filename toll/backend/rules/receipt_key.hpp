// The key that signs receipts. It is stored nowhere: it follows from a signature that only
// pairgated can make, under the schedule's key. So every replica has the same one, after any
// restore and on any machine, and a copy of the toll's data does not give it.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>

#include "base/wipe.hpp"
#include "pairgate/client.hpp"
#include "protocol/one_time_key.hpp"

namespace pairgate::toll::backend {

class Store;

// ECDSA on P-256. Each kind of receipt hashes what it says under a tag of its own.
class ReceiptKey {
 public:
  // Throws ServiceError. Null unless pairgated's key of this name has this public key.
  static std::shared_ptr<const ReceiptKey> derive(const Client& signer, std::string_view name,
                                                  const Bytes& list_key);

  explicit ReceiptKey(ByteView secret);

  std::string sign(const Digest& digest) const;
  bool has_signed(const Digest& digest, std::string_view signature) const;

 private:
  Wiped<one_time::Seed> seed_;
  one_time::PublicKey public_key_{};
};

// Asks pairgated once. Safe to share between threads, but not for use within a transaction.
class Receipts {
 public:
  Receipts(Store& store, const Client& signer) : store_(store), signer_(signer) {}

  // Null before the first period is announced, and while pairgated cannot give it.
  std::shared_ptr<const ReceiptKey> key();
  // Null before the first period is announced. Throws ServiceError if pairgated cannot give it.
  std::shared_ptr<const ReceiptKey> required_key();
  // For the upkeep. Books that went back to before their first announcement may begin a new list.
  void follow(const Bytes& list_key);

 private:
  Store& store_;
  const Client& signer_;
  std::mutex mutex_;
  std::shared_ptr<const ReceiptKey> key_;
  Bytes list_key_;  // that it follows from
  std::chrono::steady_clock::time_point next_try_;
};

}  // namespace pairgate::toll::backend
