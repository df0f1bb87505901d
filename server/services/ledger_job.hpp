#pragma once

#include "services/handlers.hpp"
#include "services/key_access.hpp"
#include "services/sliced_job.hpp"

namespace pairgate::services {

// A job that ends with a write to the ledger, in a commit that it shares with the others of its
// time.
class LedgerJob : public SlicedJob {
 protected:
  struct Writes {
    std::vector<keys::Charge*> charges;
    std::vector<keys::Mark*> marks;
  };

  using SlicedJob::SlicedJob;

  static Plan committing(Plan plan) {
    plan.committer = commit;
    return plan;
  }

 private:
  virtual void add_to(Writes& writes) = 0;

  static void commit(std::span<Job* const> jobs) {
    Writes writes;
    for (Job* job : jobs) static_cast<LedgerJob*>(job)->add_to(writes);
    if (writes.charges.empty() && writes.marks.empty()) return;
    static_cast<LedgerJob*>(jobs.front())->resources().ledger.commit(writes.charges, writes.marks);
  }
};

// The list, which has this name. Throws unless the caller is granted the request's operation on it.
inline keys::KeyRing::ListPtr list_with(const service::Request& request, const Resources& resources,
                                        const std::string& name) {
  require_key(request, name);
  auto list = keys::sound(resources.keys.token_keys());
  if (!list->versions(name).empty()) return list;
  const bool exists = resources.keys.find(name) != nullptr;
  throw Refusal(Refusal::Code::not_found, "KEY_NOT_FOUND",
                exists ? "the key \"" + name + "\" is not in the list of token keys"
                       : "there is no key named \"" + name + '"');
}

}  // namespace pairgate::services
