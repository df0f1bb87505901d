#include "toll_rules/comparison.hpp"

#include "toll_rules/lost_bills.hpp"
#include "toll_rules/lost_enrolments.hpp"
#include "toll_rules/lost_entries.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::chrono::seconds comparison_slice{1};

void enter_recorded(Transaction db, const v1::Period& period, const NamedRequest& named,
                    const Stray& request, Seconds now) {
  if (const auto vehicle = restore_unit(db, named.requester, now)) {
    LostBill(*vehicle, period, "pairgated's record").restore_recorded(db, request, now);
  } else if (add_stray(db, named.requester.unit, request) && !named.settled) {
    report_stray(db, named.requester, request, nullptr, now);
  }
}

// Requests from before ids named their vehicles can only be counted.
void report_unnamed(Transaction db, const v1::Period& period, std::int64_t recorded, Seconds now) {
  const std::int64_t missing = recorded - unnamed_tokens(db, period.number());
  if (missing <= 0) return;
  report(db,
         {v1::FINDING_KIND_UNACCOUNTED, period.name(), period.number(), missing,
          "an earlier release asked for them, and named no vehicle; units that have them say so"},
         now);
}

}  // namespace

Refusal still_comparing() {
  return {Code::unavailable,
          "COMPARING",
          "the toll is comparing its books with pairgated's record; try again shortly",
          {},
          std::chrono::milliseconds(250)};
}

void require_compared(Snapshot db) {
  if (!uncompared_periods(db).empty()) throw still_comparing();
}

void Comparison::finish() {
  if (!advance()) throw still_comparing();
}

void Comparison::tend() {
  try {
    if (has_unnamed_keys(context_)) name_keys(context_, context_.signer.token_keys().keys);
    advance();
  } catch (const ServiceError&) {
    return;
  }
}

bool Comparison::advance() {
  const auto pending = [&] {
    return context_.store.read(
        [](Snapshot db) { return std::pair(epoch_of(db), uncompared_periods(db)); });
  };
  if (pending().second.empty()) return true;
  const auto deadline = std::chrono::steady_clock::now() + comparison_slice;
  const std::unique_lock lock(mutex_, comparison_slice);
  if (!lock) return false;
  for (bool is_first = true;; is_first = false) {
    auto [epoch, periods] = pending();
    if (periods.empty()) return true;
    if (!is_first && std::chrono::steady_clock::now() >= deadline) return false;
    if (!pass_ || pass_->epoch != epoch || pass_->periods != periods)
      pass_ = begin(epoch, std::move(periods));
    if (take_page(*pass_)) pass_.reset();
  }
}

Comparison::Pass Comparison::begin(std::uint64_t epoch, std::vector<std::uint32_t> periods) {
  const std::vector<TokenKey> keys = context_.signer.token_keys().keys;
  name_keys(context_, keys);
  Pass pass{epoch, std::move(periods)};
  pass.schedule_size = schedule_size_shown_by(context_, keys);
  const auto schedule = context_.schedule();
  context_.store.read([&](Snapshot db) {
    const std::string list = schedule_key(db).name;
    for (const std::uint32_t number : pass.periods) {
      if (number == 0) continue;
      pass.period_of_key[settlements_key_name(list, number)] = number;
      for (int i = 0; i < period_of(*schedule, number).keys_size(); ++i)
        pass.period_of_key[class_terms(db, number, i).key_name] = number;
    }
  });
  return pass;
}

bool Comparison::take_page(Pass& pass) {
  const IssuancePage page =
      pass.period_of_key.empty() ? IssuancePage() : context_.signer.issuances(pass.page_token);
  const auto schedule = context_.schedule();
  const Seconds now = context_.now();
  const bool is_last = page.next_page_token.empty();
  pass.unnamed_tokens = context_.store.write(everything, [&](Transaction db) {
    auto unnamed = pass.unnamed_tokens;
    // Another replica has finished, or there has been another setback.
    if (epoch_of(db) != pass.epoch || uncompared_periods(db) != pass.periods) return unnamed;
    for (const IssuancePage::Request& each : page.requests) {
      const auto found = pass.period_of_key.find(each.key_name);
      if (found == pass.period_of_key.end()) continue;
      if (const auto named = request_named(each.request_id)) {
        enter_recorded(db, period_of(*schedule, found->second), *named,
                       {each.request_id, found->second, each.count}, now);
      } else {
        unnamed[found->second] += each.count;
      }
    }
    if (!is_last) return unnamed;
    for (const auto& [number, tokens] : unnamed)
      report_unnamed(db, period_of(*schedule, number), tokens, now);
    for (const std::uint32_t number : pass.periods) mark_compared(db, number);
    if (pass.periods.front() == 0) note_schedule_size(db, *schedule, pass.schedule_size, now);
    return unnamed;
  });
  pass.page_token = page.next_page_token;
  return is_last;
}

}  // namespace pairgate::toll::backend
