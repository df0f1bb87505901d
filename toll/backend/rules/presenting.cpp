// A unit presents its receipts. Nearly always the books have all of it, and then nothing is
// verified or written.
#include <algorithm>
#include <set>

#include "toll_rules/billing.hpp"
#include "toll_rules/catching_up.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/lost_bills.hpp"
#include "toll_rules/lost_enrolments.hpp"
#include "toll_rules/receipts.hpp"
#include "toll_rules/registration.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

struct Presented {
  const v1::Receipt* receipt = nullptr;
  v1::ReceiptBody body;
};

constexpr std::size_t receipt_bytes_in_a_step = 256 << 10;

Presented opened(const v1::Receipt& receipt) {
  v1::ReceiptBody body;
  require(receipt.body().size() <= max_receipt_bytes && body.ParseFromString(receipt.body()),
          "a receipt is malformed");
  // They could take fifty times their bytes, and only a copy is rid of the room for them.
  body.DiscardUnknownFields();
  return {&receipt, body};
}

Issuance issuance_held(const v1::Holding& holding) {
  return {stored(holding.first_index()), holding.count()};
}

class Presentation {
 public:
  Presentation(const v1::PresentReceiptsRequest& request, const Schedule& schedule)
      : request_(request), schedule_(schedule), unit_(unit_digest(request.unit_key())) {
    require(request.receipts_size() + request.holdings_size() + request.settled_periods_size() <=
                    max_presented_items &&
                request.settled_periods_size() <= max_presented_periods,
            "a request presents at most 256 items, of which 16 are periods");
    for (const v1::Holding& each : request.holdings()) {
      require(each.first_index() >> 62 == 0 && each.count() - 1 < max_request_items,
              "a holding is no request that a unit can make");
    }
    if (Presented first = opened(request.enrolment()); first.body.has_enrolled())
      enrolment_ = std::move(first);
  }

  const Digest& unit() const { return unit_; }

  bool has_genuine_enrolment(Receipts& receipts) const {
    const auto key = enrolment_ ? receipts.required_key() : nullptr;
    return enrolment_ && key && is_genuine(*key, unit_, *enrolment_->receipt);
  }

  // Returns whether any are left to open.
  bool open_some_receipts() {
    for (std::size_t bytes = 0; opened_ < request_.receipts_size(); ++opened_) {
      if (bytes >= receipt_bytes_in_a_step) return true;
      Presented next = opened(request_.receipts(opened_));
      bytes += next.receipt->body().size();
      if (schedule_.find(next.body.period())) receipts_.push_back(std::move(next));
    }
    return false;
  }

  // Whether restore() may have something to do, if the receipts are genuine.
  bool has_news(Snapshot db) const {
    const auto vehicle = find_by_unit(db, unit_);
    if (!vehicle) return enrolment_.has_value();
    const auto is_lacking = [&](const Presented& each) { return lacks(db, *vehicle, each.body); };
    const auto is_claim = [&](const v1::Holding& each) { return lacks(db, *vehicle, each); };
    return !is_unit_heard(db, vehicle->id) ||
           (enrolment_ && lacks_ending(*vehicle, enrolment_->body.enrolled())) ||
           std::ranges::any_of(receipts_, is_lacking) ||
           std::ranges::any_of(request_.holdings(), is_claim);
  }

  // Without a key, none is genuine.
  void keep_genuine(const ReceiptKey* key) {
    const auto is_forged = [&](const Presented& each) {
      return !key || !is_genuine(*key, unit_, *each.receipt);
    };
    if (enrolment_ && is_forged(*enrolment_)) enrolment_.reset();
    std::erase_if(receipts_, is_forged);
  }

  // Whether the books lack something that they had in their present epoch.
  bool shows_setback(Snapshot db) const {
    const std::uint64_t epoch = epoch_of(db);
    const auto vehicle = find_by_unit(db, unit_);
    if (!vehicle) return enrolment_ && enrolment_->body.epoch() == epoch;
    return std::ranges::any_of(receipts_, [&](const Presented& each) {
      // What was never confirmed may have given way to another request.
      const bool is_firm =
          !each.body.has_charged() || issuance_in(each.body.charged()).is_confirmed();
      return is_firm && each.body.epoch() == epoch && lacks(db, *vehicle, each.body);
    });
  }

  void restore(Transaction db, Seconds now) const {
    require_compared(db);
    const auto vehicle = enrolment_ ? restore_enrolment(db, schedule_, unit_, enrolment_->body, now)
                                    : find_by_unit(db, unit_);
    if (!vehicle) return;
    for (const v1::Holding& each : request_.holdings()) claim(db, *vehicle, each, now);
    for (const Presented& each : receipts_) restore(db, *vehicle, each.body, now);
    if (is_unit_heard(db, vehicle->id)) return;
    for (const std::uint32_t period : request_.settled_periods())
      report_if_unsettled(db, *vehicle, period, now);
    if (!request_.has_more()) mark_unit_heard(db, vehicle->id);
  }

  // Those of the receipts that the unit lacks.
  std::vector<v1::ReceiptBody> wanted(Snapshot db) const {
    const StoredVehicle vehicle = vehicle_of_unit(db, request_.unit_key());
    std::vector<v1::ReceiptBody> bodies;
    // A unit that has been displaced must not be given word that the vehicle has ended.
    const auto newest = find_by_public_id(db, view_of(vehicle.unit.vehicle_id()));
    if (!newest || newest->id != vehicle.id) return bodies;
    if (auto body = enrolment_body(db, vehicle);
        !enrolment_ || body.SerializeAsString() != enrolment_->receipt->body())
      bodies.push_back(std::move(body));
    for (const v1::Holding& holding : request_.holdings()) {
      const Issuance held = issuance_held(holding);
      const auto bill = find_bill(db, vehicle.id, holding.period());
      if (!bill) continue;
      for (const Issuance& each : issuances_within(db, bill->id, held.first, held.first + 1)) {
        if (each.first == held.first && each.count == held.count)
          bodies.push_back(issuance_body(db, vehicle, holding.period(), each));
      }
    }
    for (const std::uint32_t period : request_.settled_periods()) {
      const auto bill = find_bill(db, vehicle.id, period);
      if (bill && bill->shown.state() == v1::BILL_STATE_SETTLED)
        bodies.push_back(settlement_body(db, vehicle, bill->shown));
    }
    return bodies;
  }

  // Those that hold evidence which no longer stands, each with the body to take its place.
  std::vector<Presented> outdated(Snapshot db) const {
    std::vector<Presented> found;
    std::set<std::uint32_t> periods;  // a unit holds one such receipt for each
    for (const Presented& each : receipts_) {
      if (each.body.settled().false_returns().empty() || !periods.insert(each.body.period()).second)
        continue;
      const StoredVehicle vehicle = vehicle_of_unit(db, request_.unit_key());
      if (each.body.vehicle_id() != vehicle.unit.vehicle_id() ||
          bill_of(vehicle, each.body.period()).lacks_case(db))
        continue;
      const std::string standing = false_returns_of(db, vehicle, each.body.period());
      if (standing != each.body.settled().false_returns())
        found.emplace_back(each).body.mutable_settled()->set_false_returns(standing);
    }
    return found;
  }

 private:
  LostBill bill_of(const StoredVehicle& vehicle, std::uint32_t period,
                   const char* source = "a receipt") const {
    return {vehicle, period_of(schedule_, period), source};
  }

  bool lacks(Snapshot db, const StoredVehicle& vehicle, const v1::ReceiptBody& body) const {
    if (body.vehicle_id() != vehicle.unit.vehicle_id()) return false;
    const LostBill bill = bill_of(vehicle, body.period());
    if (body.has_charged()) {
      return body.charged().count() - 1 < max_request_items &&
             bill.lacks(db, issuance_in(body.charged()));
    }
    return body.has_settled() && (bill.lacks(db, counts_in(body.settled())) ||
                                  (has_evidence(body.settled()) && bill.lacks_case(db)));
  }

  // A case with only a count takes a few bytes.
  static bool has_evidence(const v1::Settled& settled) {
    return settled.false_returns().size() > sizeof(Digest);
  }

  bool lacks(Snapshot db, const StoredVehicle& vehicle, const v1::Holding& holding) const {
    if (epoch_of(db) == 0 || !schedule_.find(holding.period())) return false;
    const Issuance held = issuance_held(holding);
    const auto bill = find_bill(db, vehicle.id, holding.period());
    return (!bill || issuances_within(db, bill->id, held.first, held.end()).empty()) &&
           bill_of(vehicle, holding.period()).lacks(db, held);
  }

  void restore(Transaction db, const StoredVehicle& vehicle, const v1::ReceiptBody& body,
               Seconds now) const {
    if (body.vehicle_id() != vehicle.unit.vehicle_id()) return;
    const LostBill bill = bill_of(vehicle, body.period());
    if (body.has_charged()) bill.restore(db, issuance_in(body.charged()), now);
    if (!body.has_settled()) return;
    bill.restore(db, counts_in(body.settled()), now);
    if (v1::Case lost; lost.ParseFromString(body.settled().false_returns()))
      bill.restore_case(db, lost, now);
  }

  // A unit's word can only add to its bill. Its account's credit bounds what a false one costs.
  void claim(Transaction db, const StoredVehicle& vehicle, const v1::Holding& holding,
             Seconds now) const {
    if (!lacks(db, vehicle, holding)) return;
    const LostBill bill = bill_of(vehicle, holding.period(), "the unit's own count");
    if (vehicle.lost_time == 0 &&
        holding.count() <= tokens_that_fit(db, vehicle, period_of(schedule_, holding.period()))) {
      bill.restore(db, issuance_held(holding), now);
    } else if (!is_unit_heard(db, vehicle.id)) {
      bill.report_as(db, v1::FINDING_KIND_UNACCOUNTED, holding.count(),
                     "its unit has them with no receipt; they are charged at its next contact if "
                     "its account's credit then covers them",
                     now);
    }
  }

  void report_if_unsettled(Transaction db, const StoredVehicle& vehicle, std::uint32_t period,
                           Seconds now) const {
    const auto bill = find_bill(db, vehicle.id, period);
    if (!bill || bill->shown.state() == v1::BILL_STATE_SETTLED || is_closed(db, period)) return;
    bill_of(vehicle, period)
        .report_as(db, v1::FINDING_KIND_FOR_OPERATOR, 1,
                   "its unit says that it has settled, but has no receipt: make a correction to "
                   "the amount that its `vehicle usage` shows, if you believe it",
                   now);
  }

  const v1::PresentReceiptsRequest& request_;
  const Schedule& schedule_;
  Digest unit_;
  std::optional<Presented> enrolment_;
  std::vector<Presented> receipts_;
  int opened_ = 0;
};

// Returns the epoch in which it wrote, if it did.
Steps<std::optional<std::uint64_t>> restore_presented(Context& context,
                                                      Presentation& presentation) {
  presentation.keep_genuine(context.receipts.required_key().get());
  co_yield NextStep::brief;
  // First in a read, so that a stranger never holds up a writer.
  bool shows_setback = false;
  std::uint64_t epoch = 0;
  const bool has_news = context.store.read([&](Snapshot db) {
    shows_setback = presentation.shows_setback(db);
    epoch = epoch_of(db);
    return presentation.has_news(db);
  });
  if (!has_news) co_return std::nullopt;
  if (shows_setback) notice_setback(context, epoch, "a unit's receipt shows what they have lost");
  context.comparison.finish();
  const Seconds now = context.now();
  context.store.write(everything, [&](Transaction db) {
    presentation.restore(db, now);
    epoch = epoch_of(db);
  });
  co_return epoch;
}

void add_new_receipts(Context& context, const Presentation& presentation,
                      v1::PresentReceiptsResponse& response) {
  const auto [bodies, outdated] = context.store.read(
      [&](Snapshot db) { return std::pair(presentation.wanted(db), presentation.outdated(db)); });
  if (const auto key = bodies.empty() && outdated.empty() ? nullptr : context.receipts.key()) {
    for (const Presented& each : outdated) {
      if (is_genuine(*key, presentation.unit(), *each.receipt))
        *response.add_receipts() = signed_receipt(*key, presentation.unit(), each.body);
    }
    for (const v1::ReceiptBody& body : bodies)
      *response.add_receipts() = signed_receipt(*key, presentation.unit(), body);
  }
}

}  // namespace

Steps<v1::PresentReceiptsResponse> present_receipts(Context& context,
                                                    const v1::PresentReceiptsRequest& request) {
  const auto schedule = context.schedule();
  Presentation presentation(request, *schedule);
  // It may bring back the unit itself.
  context.comparison.finish();
  if (!is_enrolled(context, presentation.unit()) &&
      !presentation.has_genuine_enrolment(context.receipts))
    require_enrolled(context, request.unit_key());
  while (presentation.open_some_receipts()) co_yield NextStep::brief;
  v1::PresentReceiptsResponse response;
  const bool has_news = context.store.read([&](Snapshot db) {
    response.set_epoch(epoch_of(db));
    return presentation.has_news(db);
  });
  if (has_news) {
    auto restoring = restore_presented(context, presentation);
    while (restoring.advance()) co_yield restoring.next();
    response.set_epoch(restoring.finish().value_or(response.epoch()));
  }
  // With no news too, since the call that brought it may have been cancelled. Nothing is held
  // before the first setback.
  if (response.epoch() != 0) {
    const StoredVehicle vehicle =
        context.store.read([&](Snapshot db) { return vehicle_of_unit(db, request.unit_key()); });
    for (auto matching = match_held_passages(context, vehicle.plate_key); matching.advance();)
      co_yield matching.next();
  }
  add_new_receipts(context, presentation, response);
  co_return response;
}

}  // namespace pairgate::toll::backend
