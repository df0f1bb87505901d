// The credentials of operators and readers. Drivers show their unit's key instead.
#pragma once

#include <mutex>

#include "callers/caller.hpp"
#include "pairgate/toll/v1/operator.pb.h"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

inline constexpr std::string_view operate = "toll.operate";
inline constexpr std::string_view upload_as = "toll.upload";  // its key is the reader's name
inline constexpr std::string_view console_caller = "console";

inline const Scope all_callers{{Subject::callers, ""}};

struct StoredCaller {
  std::string name;
  v1::Role role{};
  callers::Credential credential{};
};

// Those that have its name or its credential.
std::vector<StoredCaller> callers_like(Snapshot db, const StoredCaller& caller);
// With the readers that have called, and have no credential any more.
v1::ListCallersResponse caller_page(Snapshot db, std::string_view after, int size);
// It is not held afterwards.
void save_caller(Transaction db, const StoredCaller& caller);

// For a setback, in which an operator's removal may have been lost. Readers are never held.
void hold_operators(Transaction db);
// These return how many were held. The second gives nothing if there is no such operator.
std::int64_t release_operators(Transaction db);
std::optional<std::int64_t> release_operator(Transaction db, const std::string& name);

// The table as the server's registry reads it.
class CallerTable final : public callers::CallerStore {
 public:
  explicit CallerTable(Store& store) : store_(store) {}

  std::vector<callers::Caller> load_callers() override;
  // The registry writes only the administrator.
  void put_caller(const callers::Caller& caller) override;
  void delete_caller(const std::string& name) override;
  std::string_view callers_command() const override { return "pairgate-toll operators"; }
  bool was_revoked(const callers::Digest& digest) override;
  // An operator for this process alone, which is never held.
  void admit_console(const callers::Digest& api_key_digest);

 private:
  Store& store_;
  std::mutex mutex_;
  std::optional<StoredCaller> console_;
};

}  // namespace pairgate::toll::backend
