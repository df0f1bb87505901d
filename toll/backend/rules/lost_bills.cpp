#include "toll_rules/lost_bills.hpp"

#include <cstdlib>

#include "toll_rules/billing.hpp"
#include "toll_rules/rivals.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/readers.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

std::int64_t reader_called(Transaction db, const std::string& name) {
  add_reader(db, name);
  return find_reader(db, name).value_or(0);
}

// Gives the bill as many tokens as its settlement counted. What only pairgated's record shows, and
// the settlement did not count, no unit ever got.
void fit_issuances(Transaction db, const StoredBill& bill, std::int64_t settled) {
  std::int64_t issued = stored(bill.shown.issued());
  if (issued > settled) {
    for (const Issuance& each : issuances_starting(db, bill.id, INT64_MIN, INT64_MAX)) {
      if (each.is_confirmed()) continue;
      remove_issuance(db, bill.id, each);
      issued -= each.count;
    }
  }
  // Below index 0, where no unit's requests are.
  if (issued < settled) add_issuance(db, bill.id, {-settled, settled - issued}, 0, 0);
}

// In place of any return that is under way.
void set_returns(Transaction db, StoredBill bill, const SettledCounts& counts) {
  take_hits(db, bill.id);
  bill.cursor.clear();
  bill.good = counts.refunded;
  bill.invalid = counts.invalid;
  bill.seen = counts.seen;
  bill.returned = counts.refunded + counts.invalid + counts.seen;
  save_returns(db, bill);
}

}  // namespace

bool LostBill::lacks(Snapshot db, const Issuance& issuance) const {
  if (!class_index(period_.tariff(), vehicle_.unit.vehicle_class())) return false;
  if (is_closed(db, period_.number())) return false;
  const auto bill = find_bill(db, vehicle_.id, period_.number());
  if (!bill) return true;
  return bill->shown.state() != v1::BILL_STATE_SETTLED && Rivals(db, bill->id, issuance).is_news();
}

void LostBill::restore(Transaction db, const Issuance& issuance, Seconds now) const {
  if (!lacks(db, issuance)) return;
  const StoredBill before = bill_for(db, vehicle_, period_);
  const bool is_open = before.shown.state() == v1::BILL_STATE_OPEN;
  Rivals rivals(db, before.id, issuance);
  const std::int64_t added = (rivals.own() ? 0 : issuance.count) - rivals.drop_disproved(db);
  if (rivals.own()) {
    rivals.update_own(db, issuance);
    if (added == 0) return;
  } else if (is_open) {
    charge_issuance(db, before, rivals.row_for(db, issuance), now);
  } else {
    add_issuance(db, before.id, rivals.row_for(db, issuance), 0, 0);
  }
  if (!is_open) {
    post_change(
        db, before,
        fmt::format("{} {} tokens were issued", std::abs(added), added < 0 ? "fewer" : "more"),
        now);
  }
  report_as(db, v1::FINDING_KIND_ISSUANCE, added, fmt::format("restored from {}", source_), now);
}

// Of two settlements of one bill, the one that knew of more tokens counts, and else the one that
// refunded more: the other was made by a unit that had only its seed.
bool LostBill::lacks(Snapshot db, const SettledCounts& counts) const {
  if (!class_index(period_.tariff(), vehicle_.unit.vehicle_class())) return false;
  const auto bill = find_bill(db, vehicle_.id, period_.number());
  const bool is_open = !is_closed(db, period_.number());
  if (!is_open && find_entry(db, v1::ENTRY_KIND_CORRECTION, correction_reference())) return false;
  if (!bill) return is_open || counts.issued > counts.refunded;
  const v1::Bill& shown = bill->shown;
  if (!is_open && stored(shown.issued() - shown.refunded()) == counts.issued - counts.refunded)
    return false;
  return shown.state() != v1::BILL_STATE_SETTLED ||
         std::pair(counts.issued, counts.refunded) >
             std::pair(stored(shown.issued()), stored(shown.refunded()));
}

void LostBill::restore(Transaction db, const SettledCounts& counts, Seconds now) const {
  if (!lacks(db, counts)) return;
  if (is_closed(db, period_.number())) {
    correct_closed(db, counts, now);
    return;
  }
  const StoredBill before = bill_for(db, vehicle_, period_);
  fit_issuances(db, before, counts.issued);
  const StoredBill bill = bill_for(db, vehicle_, period_);
  set_returns(db, bill, counts);
  if (before.shown.state() == v1::BILL_STATE_OPEN) {
    charge(db, bill, v1::BILL_STATE_SETTLED, counts.refunded, now);
  } else {
    set_bill_state(db, bill.id, v1::BILL_STATE_SETTLED, counts.refunded);
    post_change(db, before, fmt::format("the settlement was restored from {}", source_), now);
  }
  report_as(db, v1::FINDING_KIND_SETTLEMENT, counts.refunded,
            fmt::format("restored from {}: {} tokens issued, {} refunded", source_, counts.issued,
                        counts.refunded),
            now);
}

std::string LostBill::correction_reference() const {
  return settlement_reference(period_.number()) + std::to_string(vehicle_.id);
}

// A closed period's books are locked, so the difference is a correction in no period.
void LostBill::correct_closed(Transaction db, const SettledCounts& counts, Seconds now) const {
  const auto bill = find_bill(db, vehicle_.id, period_.number());
  const int index = class_index(period_.tariff(), vehicle_.unit.vehicle_class()).value_or(0);
  const Money owed = (counts.issued - counts.refunded) * period_.tariff().classes(index).price() -
                     (bill ? bill->shown.amount() : 0);
  const std::string reason =
      fmt::format("the settlement of {} was restored from {}", period_.name(), source_);
  post(db,
       {now, v1::ENTRY_KIND_CORRECTION, 0, vehicle_.unit.account(), vehicle_.id,
        vehicle_.unit.plate(), correction_reference(), reason},
       {{book::account, owed}, {book::corrections, -owed}});
  report_as(db, v1::FINDING_KIND_SETTLEMENT, counts.refunded, reason + ", as a correction", now);
}

bool LostBill::lacks_case(Snapshot db) const {
  if (is_closed(db, period_.number())) return false;
  const auto found = false_return_case(db, vehicle_, period_.number());
  return !found || (found->shown.state() != v1::CASE_STATE_VOIDED && !found->is_purged &&
                    count_evidence(db, found->id) == 0);
}

void LostBill::restore_case(Transaction db, const v1::Case& lost, Seconds now) const {
  const auto bill = find_bill(db, vehicle_.id, period_.number());
  if (lost.count() == 0 || !bill || !lacks_case(db)) return;
  std::vector<Exhibit> exhibits;
  for (const v1::Evidence& each : lost.evidence()) {
    exhibits.push_back({reader_called(db, each.reader()), each.time(), each});
    exhibits.back().evidence.clear_reader();
  }
  if (const auto found = false_return_case(db, vehicle_, period_.number())) {
    add_evidence(db, found->id, exhibits);
    return;
  }
  const std::int64_t id =
      open_case(db, period_,
                {v1::CASE_KIND_FALSE_RETURN, vehicle_.plate_key, vehicle_,
                 bytes_of(std::to_string(bill->id)), exhibits, stored(lost.count())},
                now);
  report_as(db, v1::FINDING_KIND_FOR_OPERATOR, 1,
            fmt::format("case {}, of {} false returns, is open again, and must be decided again{}",
                        id, lost.count(),
                        exhibits.empty() ? "; only the unit's receipt has its evidence" : ""),
            now);
}

void LostBill::restore_recorded(Transaction db, const Stray& request, Seconds now) const {
  const auto named = request_named(request.request_id);
  if (!named) return;
  if (!named->settled) {
    const Issuance issuance{named->first_index, request.count, {}, request.request_id};
    if (!lacks(db, issuance)) return;
    restore(db, issuance, now);
    // The unit may fetch these tokens only now, and must be able to return them.
    set_returns(db, bill_for(db, vehicle_, period_), {});
  } else if (lacks(db, *named->settled)) {
    restore(db, *named->settled, now);
    v1::Case lost;
    lost.set_count(named->settled->seen);
    restore_case(db, lost, now);
  }
}

void LostBill::report_as(Transaction db, v1::FindingKind kind, std::int64_t count,
                         std::string detail, Seconds now) const {
  report(db, {kind, vehicle_.unit.plate(), period_.number(), count, std::move(detail)}, now);
}

}  // namespace pairgate::toll::backend
