// What the toll's calls work with.
#pragma once

#include <fmt/format.h>

#include <mutex>

#include "base/time.hpp"
#include "pairgate/client.hpp"
#include "protocol/schedule.hpp"
#include "toll_rules/codes.hpp"
#include "toll_rules/comparison.hpp"
#include "toll_rules/epoch_watch.hpp"
#include "toll_rules/fields.hpp"
#include "toll_rules/receipt_key.hpp"
#include "toll_rules/scrubber.hpp"
#include "toll_rules/signer_keys.hpp"
#include "toll_store/sightings.hpp"

namespace pairgate::toll::backend {

// Safe to share between threads.
class Context {
 public:
  // What the process round it provides.
  struct Hooks {
    // False for a time that the clock has jumped to.
    std::function<bool(Seconds)> believes;
    std::function<void()> reload_callers;
    std::function<std::vector<std::string>()> problems;
    std::function<Seconds()> certificate_expire_time;
    std::function<void(double)> count_issued;
    std::function<void(double)> count_returned;
    std::function<void(double)> count_sightings;
    // Nothing if the clock has earned trust, and otherwise the time that has surely come.
    std::function<std::optional<Seconds>()> doubts_clock = [] { return std::nullopt; };
    std::function<void()> check_problems_again = [] {};
  };

  Context(Store& its_store, Client its_signer, Clock its_clock, Hooks its_hooks);

  // Throws CLOCK_JUMPED, so that nothing is decided by a clock that has just jumped.
  Seconds now();
  // The time that has surely come, which is now() on a clock that has earned trust. Whatever cannot
  // be undone goes by this.
  Seconds passed();
  // Whether now() may be written down for good, or be held against another's clock.
  bool trusts_clock();
  // Throws CLOCK_UNTRUSTED unless it does.
  void require_trusted_clock();
  // For a period whose settlement is open by now(). Throws unless that has surely come, and a bill
  // may be made from the books.
  void require_fit_to_settle(const v1::Period& period);

  // With what any process has announced.
  std::shared_ptr<const Schedule> schedule();
  // No fewer bytes than its entries from `start` on have, as it was last read. It reads no
  // database.
  std::size_t schedule_bytes_from(std::size_t start);
  std::shared_ptr<SightingStore> sightings(const v1::Period& period) {
    return store.sightings(period.number(), period.scheme() == v1::SCHEME_TIME_BOUND);
  }
  // For settlement. Throws SEALING while another call is indexing it, and READERS_CATCHING_UP.
  std::shared_ptr<SightingStore> sealed_sightings(const v1::Period& period);

  Store& store;
  const Client signer;
  const Clock clock;
  const Hooks hooks;
  bool has_simulated_clock = false;     // set it before other threads call
  const secrets::Box* codes = nullptr;  // likewise
  EpochWatch epoch_watch;
  Receipts receipts{store, signer};
  Comparison comparison{*this};
  Scrubber scrubber{store};
  SignerKeys keys{signer};

 private:
  std::mutex mutex_;
  std::shared_ptr<const Schedule> schedule_ = std::make_shared<const Schedule>();
  std::uint64_t schedule_epoch_ = 0;
  std::size_t longest_entry_ = 0;
};

// Throws PERIOD_NOT_FOUND.
const v1::Period& period_of(const Schedule& schedule, std::uint32_t number);
// For signed proof that the books have gone back in time. Begins a recovery, unless there has been
// one since the epoch that the proof is from.
void notice_setback(Context& context, std::uint64_t epoch, const std::string& proof);
// Throws RECOVERING.
void require_recovered(Snapshot db);
// Throws PERIOD_CLOSED.
void require_unclosed(Snapshot db, std::uint32_t period);

}  // namespace pairgate::toll::backend
