#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "callers/caller.hpp"

namespace pairgate::callers {

inline constexpr std::string_view administrator_name = "admin";

// The stored callers, in memory.
//
// Safe to share between threads. The const calls never wait on the disk. Calls throw Refusal, with
// the reasons that callers.proto lists.
class Registry {
 public:
  using CallerPtr = std::shared_ptr<const Caller>;
  using OwnCredential = std::function<std::optional<Credential>()>;

  // As service::Problems takes it.
  struct Problem {
    std::string text;
    std::string cause;
  };

  // `operations` are those that a grant may name. Holds no callers until load().
  Registry(CallerStore& store, std::vector<std::string> operations);

  // Before load(). `own` gives the administrator's credential at this machine, if there is one.
  // Whoever has that can run reset-admin, so it is never held, and is put back if it was lost.
  void trust_administrator(OwnCredential own) { own_ = std::move(own); }
  // Replaces the callers in memory with the store's.
  void load();
  // Each second, as reset-admin writes its profile after the record. It does not throw.
  void reinstate_administrator();

  // Null unless a sound caller has this credential, and it has not expired and is not held.
  CallerPtr identify(Credential::Kind kind, const Digest& digest) const;
  // Throws if the credential is held, or its caller is corrupt.
  void refuse_if_doubted(Credential::Kind kind, const Digest& digest) const;
  std::vector<Problem> problems() const;
  std::size_t held_credentials() const;
  std::size_t corrupt_callers() const;
  CallerPtr get(std::string_view name) const;
  // Up to `limit` callers whose names follow `after`, in order.
  std::vector<CallerPtr> list(std::string_view after, std::size_t limit) const;

  // It also remakes a corrupt caller, with no credential.
  CallerPtr create(const std::string& name, const std::vector<Grant>& grants,
                   std::uint32_t rate_limit, std::uint32_t token_quota = 0);
  CallerPtr update(std::string_view name, const std::optional<std::vector<Grant>>& grants,
                   std::optional<std::uint32_t> rate_limit,
                   std::optional<std::uint32_t> token_quota = {});
  void remove(std::string_view name);
  // Returns it as stored, with its create_time.
  Credential add_credential(std::string_view name, Credential credential);
  CallerPtr revoke_credential(std::string_view name, std::string_view id);
  // These end the doubt about callers, and return how many were in any.
  std::size_t confirm(std::span<const std::string> names);
  std::size_t confirm_all();

  // Makes the caller, or remakes it, with every operation on every key and this credential alone.
  void reset_administrator(const std::string& name, Credential credential);

 private:
  struct Index {
    std::map<std::string, CallerPtr, std::less<>> by_name;
    std::map<Digest, CallerPtr> by_credential;
    std::set<std::string> corrupt;
    std::size_t held = 0;  // credentials

    void put(const CallerPtr& caller);
    void forget(const std::string& name);
    // Its caller, and the credential if it is of this kind and has not expired.
    std::pair<CallerPtr, const Credential*> find(Credential::Kind kind, const Digest& digest) const;
  };

  CallerPtr get_sound(std::string_view name) const;
  // These are for the holder of `changing_`.
  void keep_an_administrator(const Caller& before, const Caller& after) const;
  CallerPtr save(Caller caller);
  std::size_t release(const std::set<CallerPtr>& callers);
  CallerPtr reinstated(const Index& index) const;
  void save_administrator();

  CallerStore& store_;
  std::vector<std::string> operations_;
  std::mutex changing_;  // held through a change, the write included
  OwnCredential own_;
  bool is_administrator_unsaved_ = false;
  mutable std::shared_mutex mutex_;
  Index index_;
};

bool is_caller_name(std::string_view name);
// As Credential.id in callers.proto.
std::string credential_id(const Digest& digest);

}  // namespace pairgate::callers
