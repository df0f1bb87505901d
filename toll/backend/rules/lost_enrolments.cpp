#include "toll_rules/lost_enrolments.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "protocol/hashes.hpp"
#include "toll_rules/billing.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/lost_bills.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/receipts.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

void report_on_plate(Transaction db, v1::FindingKind kind, const StoredVehicle& vehicle,
                     std::string detail, Seconds now) {
  report(db, {kind, vehicle.unit.plate(), 0, 1, std::move(detail)}, now);
}

// Of two times at which something ended, where 0 is never.
Seconds earlier_end(Seconds a, Seconds b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

void end_by(Transaction db, StoredVehicle& vehicle, Seconds end_time, Seconds lost_time) {
  if (end_time == 0 && lost_time == 0) return;
  vehicle.end_time = earlier_end(vehicle.end_time, end_time);
  vehicle.lost_time = earlier_end(vehicle.lost_time, lost_time);
  if (vehicle.end_time != 0) vehicle.code.clear();
  save_ending(db, vehicle);
}

// Adds it with no unit. `code` is the digest of the code that the unit used.
StoredVehicle insert_again(Transaction db, StoredVehicle vehicle, const Digest& unit,
                           ByteView code) {
  Digest digest{};
  if (code.size() == digest.size()) std::ranges::copy(code, digest.begin());
  if (has_code(db, digest)) digest = tagged_hash("no code", {unit});
  vehicle.code.clear();
  vehicle.id = insert_vehicle(db, vehicle, digest);
  end_by(db, vehicle, vehicle.end_time, vehicle.lost_time);
  return vehicle;
}

// A later unit has used the vehicle's code again. It keeps the row, which now covers no time, and
// the account owes nothing for its tokens. Returns the vehicle's new row.
StoredVehicle displace_unit(Transaction db, StoredVehicle taken, const Digest& unit, Seconds now) {
  StoredVehicle own = taken;
  if (own.end_time == 0) own.lost_time = 0;  // which only the later unit has said
  std::int64_t tokens = 0;
  for (const std::uint32_t period : unclosed_periods(db)) {
    const auto bill = find_bill(db, taken.id, period);
    if (!bill) continue;
    const std::int64_t issued = stored(bill->shown.issued());
    tokens += issued - stored(bill->shown.refunded());
    if (bill->shown.state() == v1::BILL_STATE_OPEN) {
      charge(db, *bill, v1::BILL_STATE_SETTLED, issued, now);
    } else {
      set_bill_state(db, bill->id, v1::BILL_STATE_SETTLED, issued);
      post_change(db, *bill, "the tokens were another unit's", now);
    }
  }
  taken.end_time = taken.lost_time = taken.start_time;
  save_ending_unjournalled(db, taken);
  report_on_plate(db, v1::FINDING_KIND_FOR_OPERATOR, taken,
                  fmt::format("a second unit used its enrolment code, and is shut out; the {} "
                              "tokens that it got are charged to nobody",
                              tokens),
                  now);
  own = insert_again(db, own, unit, attachment_of(db, taken).code);
  reassign_cases(db, own.plate_key, now);
  return own;
}

std::optional<StoredVehicle> give_to_unit(Transaction db, StoredVehicle vehicle, const Digest& unit,
                                          Seconds enrol_time, const char* source, Seconds now) {
  if (attachment_of(db, vehicle).unit) {
    if (attachment_time(db, vehicle) <= enrol_time) return std::nullopt;
    vehicle = displace_unit(db, vehicle, unit, now);
  }
  attach_unit_at(db, vehicle.id, unit, enrol_time);
  report_on_plate(db, v1::FINDING_KIND_ENROLMENT, vehicle,
                  fmt::format("its unit is restored from {}", source), now);
  return find_vehicle(db, vehicle.id);
}

// A plate has one owner at a time. An earlier enrolment ends where this one starts, and a later one
// ends this one, unless it is only this one imported again, which no unit has taken up.
void fit_among_owners(Transaction db, StoredVehicle& vehicle, const v1::Enrolled& enrolled) {
  for (StoredVehicle& other : enrolments_of(db, vehicle.plate_key)) {
    if (other.id == vehicle.id) continue;
    const bool is_replaced = other.unit.vehicle_id() == enrolled.replaces();
    // Such as a duplicate that was voided, and that the journal has voided again.
    if (!is_replaced && is_void(db, other)) continue;
    if (is_replaced || other.start_time < vehicle.start_time) {
      end_by(db, other, vehicle.start_time, is_replaced ? enrolled.replaced_lost_time() : 0);
    } else if (other.end_time == 0 && vehicle.end_time == 0 && vehicle.lost_time == 0 &&
               other.unit.account() == vehicle.unit.account() &&
               other.unit.vehicle_class() == vehicle.unit.vehicle_class() &&
               !attachment_of(db, other).unit) {
      end_by(db, other, other.start_time, 0);
    } else if (other.end_time != other.start_time || other.start_time > vehicle.start_time) {
      end_by(db, vehicle, other.start_time, 0);
    }
  }
}

StoredVehicle make_again(Transaction db, const Digest& unit, const v1::ReceiptBody& receipt,
                         Seconds now) {
  const v1::Enrolled& enrolled = receipt.enrolled();
  const std::string& account = enrolled.account().name();
  if (!find_terms(db, account)) {
    save_account(db, enrolled.account());
    report(
        db,
        {v1::FINDING_KIND_FOR_OPERATOR, account, 0, 1,
         "the account is restored from a receipt: check its terms, and enter its payments again"},
        now);
  }
  StoredVehicle vehicle{.plate_key = required_plate(enrolled.plate()),
                        .start_time = enrolled.start_time(),
                        .end_time = enrolled.end_time(),
                        .lost_time = enrolled.lost_time()};
  if (!enrolled.replaces().empty()) {
    if (const auto before = find_by_public_id(db, view_of(enrolled.replaces())))
      vehicle.replaces = before->id;
  }
  vehicle.unit.set_vehicle_id(receipt.vehicle_id());
  vehicle.unit.set_spot_secret(enrolled.spot_secret());
  vehicle.unit.set_plate(enrolled.plate());
  vehicle.unit.set_vehicle_class(enrolled.vehicle_class());
  vehicle.unit.set_account(account_spelling(db, account));
  const std::int64_t id = insert_again(db, vehicle, unit, view_of(enrolled.code_digest())).id;
  apply_journal_to(db, id);
  attach_unit_at(db, id, unit, enrolled.enrol_time());

  vehicle = find_vehicle(db, id).value_or(vehicle);
  fit_among_owners(db, vehicle, enrolled);
  reassign_cases(db, vehicle.plate_key, now);
  report_on_plate(db, v1::FINDING_KIND_ENROLMENT, vehicle,
                  "the vehicle and its unit are restored from a receipt", now);
  return vehicle;
}

}  // namespace

bool lacks_ending(const StoredVehicle& vehicle, const v1::Enrolled& enrolled) {
  return (enrolled.end_time() != 0 && vehicle.end_time == 0) ||
         (enrolled.lost_time() != 0 && vehicle.lost_time == 0);
}

std::optional<StoredVehicle> restore_enrolment(Transaction db, const Schedule& schedule,
                                               const Digest& unit, const v1::ReceiptBody& receipt,
                                               Seconds now) {
  const v1::Enrolled& enrolled = receipt.enrolled();
  auto vehicle = find_by_unit(db, unit);
  if (vehicle && vehicle->unit.vehicle_id() != receipt.vehicle_id()) return vehicle;
  if (!vehicle) {
    const auto listed = find_by_public_id(db, view_of(receipt.vehicle_id()));
    vehicle = listed ? give_to_unit(db, *listed, unit, enrolled.enrol_time(), "a receipt", now)
                     : make_again(db, unit, receipt, now);
    if (!vehicle) return vehicle;
  } else if (attachment_of(db, *vehicle).time == 0 && enrolled.enrol_time() != 0) {
    attach_unit_at(db, vehicle->id, unit, enrolled.enrol_time());
  }
  if (lacks_ending(*vehicle, enrolled)) {
    end_by(db, *vehicle, enrolled.end_time(), enrolled.lost_time());
    reassign_cases(db, vehicle->plate_key, now);
    report_on_plate(db, v1::FINDING_KIND_WITHDRAWAL, *vehicle,
                    "its unit has ended, as its receipt shows", now);
  }
  restore_strays(db, schedule, *vehicle, unit, now);
  return find_vehicle(db, vehicle->id);
}

std::optional<StoredVehicle> restore_unit(Transaction db, const Requester& requester, Seconds now) {
  if (auto own = find_by_unit(db, requester.unit)) {
    // The same seed may since have been enrolled for another vehicle.
    const bool is_same = own->unit.vehicle_id().starts_with(text_of(requester.vehicle));
    return is_same ? own : std::nullopt;
  }
  const auto listed = find_by_public_id(db, requester.vehicle);
  if (!listed) return std::nullopt;
  return give_to_unit(db, *listed, requester.unit, requester.enrol_time, "pairgated's record", now);
}

void restore_strays(Transaction db, const Schedule& schedule, const StoredVehicle& vehicle,
                    const Digest& unit, Seconds now) {
  for (const Stray& stray : take_strays(db, unit)) {
    const v1::Period* period = schedule.find(stray.period);
    const auto named = request_named(stray.request_id);
    if (period == nullptr || !named ||
        !vehicle.unit.vehicle_id().starts_with(text_of(named->requester.vehicle)))
      continue;
    LostBill(vehicle, *period, "pairgated's record").restore_recorded(db, stray, now);
    if (!named->settled) report_stray(db, named->requester, stray, &vehicle, now);
  }
}

void report_stray(Transaction db, const Requester& requester, const Stray& stray,
                  const StoredVehicle* found, Seconds now) {
  report(db,
         {v1::FINDING_KIND_UNACCOUNTED, std::string(stray_subject) + to_hex(requester.vehicle),
          stray.period, found ? -stray.count : stray.count,
          found ? "it has come back as " + found->unit.plate() + ", whose bill now has its tokens"
                : "the books lack its unit; they are charged when it presents its receipt"},
         now);
}

}  // namespace pairgate::toll::backend
