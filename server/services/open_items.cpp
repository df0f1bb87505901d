#include "services/open_items.hpp"

#include <chrono>
#include <utility>

#include "refusal/refusal.hpp"
#include "services/sliced_job.hpp"

namespace pairgate::services {
namespace {

// Enough to find a few bad signatures in a full merged batch.
constexpr std::size_t merged_search_cost = 2 * step_cost;

}  // namespace

void OpenItems::add(VerifyItem item, Verdict& verdict, const std::optional<ByName>& by_name) {
  if (by_name) {
    try_next_version({&verdict, by_name, this}, std::move(item));
  } else {
    keep({&verdict, std::nullopt, this}, std::move(item));
  }
}

void OpenItems::keep(Place place, VerifyItem item) {
  places_.push_back(std::move(place));
  items_.push_back(std::move(item));
}

void OpenItems::try_next_version(Place place, VerifyItem item) {
  ByName& by_name = place.by_name.value();  // NOLINT(bugprone-unchecked-optional-access)
  try {
    if (std::optional<Verdict> verdict = by_name.search.advance(item)) {
      *place.verdict = std::move(*verdict);
      return;
    }
    if (!place.is_first_pass) by_name.allowance->take(by_name.charge);
  } catch (const Refusal&) {
    // It fails this item's call alone, not the others that were merged with it.
    *by_name.doubt = std::current_exception();
    return;
  }
  place.has_passed = false;
  keep(std::move(place), std::move(item));
}

Steps OpenItems::pass(const bls::StepVerifier& verifier, Effort& effort) {
  std::vector<VerifyItem> items;
  std::vector<Place> places;
  items.swap(items_);
  places.swap(places_);
  std::vector<std::optional<Verdict>> verdicts(items.size());
  co_yield verifier.verify(items, effort, verdicts);

  for (std::size_t i = 0; i < places.size(); ++i) {
    Place& place = places[i];
    std::optional<Verdict>& verdict = verdicts[i];
    // A lone item is checked exactly.
    const bool is_final =
        std::exchange(place.is_first_pass, false) || place.has_passed || items.size() == 1;
    if (!verdict || (verdict->valid && !is_final)) {
      place.has_passed = place.has_passed || verdict.has_value();
      keep(std::move(place), std::move(items[i]));
    } else if (place.by_name && verdict->reason == Reason::mismatch) {
      try_next_version(std::move(place), std::move(items[i]));
    } else {
      if (place.by_name && verdict->valid) verdict->key_version = place.by_name->search.version();
      *place.verdict = std::move(*verdict);
    }
  }
}

Steps OpenItems::judge(const bls::StepVerifier& verifier) {
  Effort effort{.step = step_cost};
  while (!empty()) co_yield pass(verifier, effort);
}

// The verifier gives each item the verdict that it would get alone, whoever sent its neighbours.
void OpenItems::judge_merged(std::span<OpenItems* const> calls, const Resources& resources) {
  using Clock = std::chrono::steady_clock;
  resources.count_merged(static_cast<double>(calls.size()));
  OpenItems all;
  for (OpenItems* call : calls) {
    for (std::size_t i = 0; i < call->items_.size(); ++i)
      all.keep(std::move(call->places_[i]), std::move(call->items_[i]));
    *call = {};
  }
  Effort effort{.search = merged_search_cost};
  const Clock::time_point last_start = Clock::now() + resources.slice_time / 2;
  do {
    all.pass(resources.verifier, effort).finish();
  } while (!all.empty() && Clock::now() < last_start);
  for (std::size_t i = 0; i < all.items_.size(); ++i) {
    OpenItems& home = *all.places_[i].home;
    home.keep(std::move(all.places_[i]), std::move(all.items_[i]));
  }
}

}  // namespace pairgate::services
