#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "callers/caller.hpp"

namespace pairgate::callers {

// The stored callers, held in memory.
//
// Safe to share between threads. The const calls never wait on the disk. Calls throw Refusal, with
// the reasons that callers.proto lists.
class Registry {
 public:
  using CallerPtr = std::shared_ptr<const Caller>;

  // `operations` are those that a grant may name. Holds no callers until load().
  Registry(CallerStore& store, std::vector<std::string> operations);

  // Replaces the callers in memory with the store's.
  void load();

  // Null unless a caller has this credential, and it has not expired.
  CallerPtr identify(Credential::Kind kind, const Digest& digest) const;
  CallerPtr get(std::string_view name) const;
  // Up to `limit` callers whose names follow `after`, in order.
  std::vector<CallerPtr> list(std::string_view after, std::size_t limit) const;

  CallerPtr create(const std::string& name, const std::vector<Grant>& grants,
                   std::uint32_t rate_limit, std::uint32_t token_quota = 0);
  CallerPtr update(std::string_view name, const std::optional<std::vector<Grant>>& grants,
                   std::optional<std::uint32_t> rate_limit,
                   std::optional<std::uint32_t> token_quota = {});
  void remove(std::string_view name);
  // Returns it as stored, with its create_time.
  Credential add_credential(std::string_view name, Credential credential);
  CallerPtr revoke_credential(std::string_view name, std::string_view id);

  // Makes the caller, or remakes it, with every operation on every key and this credential alone.
  void reset_administrator(const std::string& name, Credential credential);

 private:
  void keep_an_administrator(const Caller& before, const Caller& after) const;
  CallerPtr save(Caller caller);
  void forget(const std::string& name);

  CallerStore& store_;
  std::vector<std::string> operations_;
  std::mutex changing_;  // held through a change, the write included
  mutable std::shared_mutex mutex_;
  std::map<std::string, CallerPtr, std::less<>> by_name_;
  std::map<Digest, CallerPtr> by_credential_;
};

// As Credential.id in callers.proto.
std::string credential_id(const Digest& digest);

}  // namespace pairgate::callers
