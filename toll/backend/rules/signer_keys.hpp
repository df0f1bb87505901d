// Whether pairgated has the keys that the schedule has announced. It may have been restored to a
// backup from before they were made.
#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pairgate/client.hpp"
#include "protocol/schedule.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

// Safe to share between threads.
class SignerKeys {
 public:
  explicit SignerKeys(const Client& signer) : signer_(signer) {}

  // Asks pairgated about the periods that still need tokens. Throws ServiceError.
  void check(Store& store, const Schedule& schedule, Seconds now);
  // One for each period that lacked any at the last check, with the remedy.
  std::vector<std::string> problems();

  // As Client's. Throws KEYS_MISSING if pairgated lacks the key, or has another of that name.
  std::vector<Bytes> sign_blinded(const std::string& name, ByteView request_id,
                                  std::span<const Bytes> blinded);

 private:
  enum class Fault { none, missing, foreign };

  Fault fault_of(const std::string& name, const v1::ClassKey& announced,
                 std::optional<TokenKeyList>& list);

  const Client& signer_;
  bool may_read_keys_ = true;  // for check() alone
  std::mutex mutex_;
  std::set<std::string> foreign_;
  std::set<std::string> refused_;  // at their last use
  std::vector<std::string> problems_;
};

}  // namespace pairgate::toll::backend
