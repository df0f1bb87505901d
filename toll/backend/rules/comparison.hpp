// After a setback, the books are compared with pairgated's record of issuance, which does not
// depend on any driver's honesty. Until then nothing is enrolled, issued or settled.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "pairgate/client.hpp"
#include "protocol/schedule.hpp"
#include "toll_rules/fields.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

class Context;

// Safe to share between threads. Replicas may each make it, since it enters nothing twice.
class Comparison {
 public:
  explicit Comparison(Context& context) : context_(context) {}

  // Goes on with it for about a second. Throws COMPARING unless it is then done, and ServiceError.
  void finish();
  // For the upkeep. It leaves a failure of pairgated to the check on that.
  void tend();

 private:
  // What has been read of the record so far.
  struct Pass {
    std::uint64_t epoch = 0;
    std::vector<std::uint32_t> periods;
    std::map<std::string, std::uint32_t> period_of_key{};
    std::map<std::uint32_t, std::int64_t> unnamed_tokens{};
    std::size_t schedule_size = 0;
    std::string page_token{};
  };

  bool advance();
  Pass begin(std::uint64_t epoch, std::vector<std::uint32_t> periods);
  // Returns whether that was the last page.
  bool take_page(Pass& pass);

  Context& context_;
  std::timed_mutex mutex_;
  std::optional<Pass> pass_;
};

Refusal still_comparing();
// Throws COMPARING. It is for a write that relies on the books having every issuance.
void require_compared(Snapshot db);

}  // namespace pairgate::toll::backend
