// How a session presents the unit's receipts, so that a toll whose books have gone back in time has
// all of it again before the unit asks for anything.
#include <algorithm>

#include "vehicle/session.hpp"

namespace pairgate::toll::unit {
namespace {

constexpr std::size_t full_presentation_bytes = 2 << 20;

// Fills requests in turn, each within the server's limits.
class Presentations {
 public:
  explicit Presentations(const v1::PresentReceiptsRequest& blank) : blank_(blank), all_{blank} {}

  void add(const v1::Receipt& receipt) {
    *with_room().add_receipts() = receipt;
    bytes_ += receipt.body().size();
  }

  void add(const Request& unreceipted) {
    v1::Holding& holding = *with_room().add_holdings();
    holding.set_period(unreceipted.period);
    holding.set_first_index(unreceipted.first_index);
    holding.set_count(unreceipted.count);
  }

  void add_settled(std::uint32_t period) { with_room().add_settled_periods(period); }

  const std::vector<v1::PresentReceiptsRequest>& all() const { return all_; }

 private:
  v1::PresentReceiptsRequest& with_room() {
    v1::PresentReceiptsRequest& last = all_.back();
    if (last.receipts_size() + last.holdings_size() + last.settled_periods_size() <
            max_presented_items &&
        last.settled_periods_size() < max_presented_periods && bytes_ < full_presentation_bytes)
      return last;
    last.set_has_more(true);
    bytes_ = 0;
    return all_.emplace_back(blank_);
  }

  v1::PresentReceiptsRequest blank_;
  std::vector<v1::PresentReceiptsRequest> all_;
  std::size_t bytes_ = 0;
};

// A period counts until its keys expire. The schedule keeps a clock that is far ahead from hiding
// it.
std::vector<v1::PresentReceiptsRequest> presentations_of(File& file, const Schedule& schedule,
                                                         Seconds now) {
  v1::PresentReceiptsRequest blank;
  blank.set_unit_key(unit_key(file.seed().bytes()));
  for (const auto& [slot, receipt] : file.receipts(0)) *blank.mutable_enrolment() = receipt;
  Presentations presentations(blank);
  for (const auto& [number, tally] : file.tallies()) {
    const v1::Period* period = schedule.find(number);
    if (period == nullptr ||
        period->keys(0).expire_time() <= std::min(now, schedule.newest()->start_time()))
      continue;
    const auto receipts = file.receipts(number);
    for (const auto& [slot, receipt] : receipts) presentations.add(receipt);
    if (tally.billed) {
      if (!receipts.contains(settlement_slot)) presentations.add_settled(number);
      continue;
    }
    for (const Request& request : file.requests(number)) {
      if (request.state != RequestState::pending && !receipts.contains(request.first_index))
        presentations.add(request);
    }
  }
  return presentations.all();
}

}  // namespace

// What the server sends is presented to it in every later contact, so it must be fit for that.
void Session::keep_receipt(const v1::Receipt& receipt) {
  v1::ReceiptBody body;
  if (receipt.body().size() > max_receipt_bytes || receipt.signature().size() != 64 ||
      !body.ParseFromString(receipt.body()) || body.vehicle_id() != file_.vehicle().vehicle_id())
    return;
  if (body.has_enrolled()) {
    file_.put(0, 0, receipt);
  } else if (schedule_.find(body.period()) && body.has_settled()) {
    file_.put(body.period(), settlement_slot, receipt);
  } else if (schedule_.find(body.period()) && body.has_charged() &&
             body.charged().first_index() < index_limit) {
    file_.put(body.period(), body.charged().first_index(), receipt);
  }
}

void Session::present_receipts() try {
  epoch_.reset();
  const auto requests = file_.read([&] { return presentations_of(file_, schedule_, clock_()); });
  for (const v1::PresentReceiptsRequest& request : requests) {
    const auto response = registration_.call<v1::PresentReceiptsResponse>(request);
    // If it changes from here on, the server refuses to settle.
    if (!epoch_) epoch_ = response.epoch();
    if (response.receipts().empty()) continue;
    file_.write([&] {
      for (const v1::Receipt& receipt : response.receipts()) keep_receipt(receipt);
    });
  }
} catch (const ServiceError& error) {
  // A unit with no receipt may be about to enrol again, and a server may offer only payment. Any
  // call that needs more fails by itself.
  if (error.reason() != "UNKNOWN_UNIT" && error.code() != ServiceError::Code::unimplemented) throw;
}

}  // namespace pairgate::toll::unit
