#include "toll_rules/registration.hpp"

#include "base/wipe.hpp"
#include "openssl/sha256.hpp"
#include "protocol/hashes.hpp"
#include "toll_rules/billing.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/receipts.hpp"
#include "toll_rules/rivals.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/receipts.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::size_t max_blinded_bytes = 512;
constexpr std::size_t max_code_bytes = 256;
constexpr std::size_t unit_key_bytes = 32;
// The most that is signed in a brief step.
constexpr std::size_t brief_signing_cost = 512;

Digest digest_of(const v1::IssueTokensRequest& request) {
  openssl::Sha256 sha;
  for (const std::string& each : request.blinded_messages())
    sha.add(tagged_hash("blinded", {view_of(each)}));
  return sha.finish();
}

// A request for tokens, as the books stand.
class Order {
 public:
  // Throws unless it was charged before, or can be charged now.
  Order(Snapshot db, const v1::IssueTokensRequest& request, const Digest& digest,
        const v1::Period& period, Seconds now)
      : vehicle_(vehicle_of_unit(db, request.unit_key())),
        period_(period),
        issuance_{stored(request.first_index()), request.blinded_messages_size(), digest},
        now_(now),
        bill_(find_bill(db, vehicle_.id, period.number())) {
    require_compared(db);
    const auto index = class_index(period.tariff(), vehicle_.unit.vehicle_class());
    if (!index) throw not_now("NOT_ISSUING", "the period lacks this vehicle's class");
    terms_ = class_terms(db, period.number(), *index);
    issuance_.request_id = issuance_id(requester_of(db, vehicle_), issuance_.first, digest);
    if (bill_) rivals_.emplace(db, bill_->id, issuance_);
    earlier_ = earlier_charge();
    if (now >= (earlier_ ? period.keys(*index).expire_time() : period.end_time())) throw is_over();
    if (!earlier_) check_standing(db);
    if (earlier_) issuance_.request_id = earlier_->request_id;
    if (rivals_ && rivals_->any() && !(earlier_ && was_alone(*earlier_)))
      issuance_.request_id = marked_id(issuance_.request_id, true);
  }

  Scope scope() const { return {on_account(vehicle_.unit.account())}; }
  bool is_repeat() const { return earlier_.has_value(); }
  bool has_rivals() const { return is_contested(issuance_.request_id); }

  // The id keeps pairgated's meter from counting a request twice.
  std::vector<Bytes> sign(SignerKeys& keys, std::span<const Bytes> blinded) const {
    const Digest unnamed =
        tagged_hash("issuance", {view_of(vehicle_.unit.vehicle_id()),
                                 view_of(std::to_string(issuance_.first)), issuance_.digest});
    const ByteView id = issuance_.request_id.empty() ? ByteView(unnamed) : issuance_.request_id;
    try {
      // Only under the id that it had first does pairgated check that the messages are the same.
      if (has_rivals())
        keys.sign_blinded(terms_.key_name, marked_id(issuance_.request_id, false), blinded);
      return keys.sign_blinded(terms_.key_name, id, blinded);
    } catch (const ServiceError& error) {
      // A pairgated that was restored takes a late repeat for a new request.
      if (error.reason() == "NOT_ISSUING" && now_ >= period_.end_time()) throw is_over();
      if (error.reason() != "BAD_BLINDED_MESSAGE") throw;
      throw Refusal(Code::invalid_argument, error.reason(), "a blinded message is malformed");
    }
  }

  // Returns what its receipt says.
  v1::ReceiptBody charge(Transaction db) const {
    const StoredBill bill = bill_ ? *bill_ : bill_for(db, vehicle_, period_);
    if (!earlier_) {
      charge_issuance(db, bill, issuance_, now_);
    } else if (rivals_ && !earlier_->is_confirmed()) {
      rivals_->update_own(db, issuance_);
    }
    if (has_rivals() && !(earlier_ && earlier_->is_confirmed())) {
      report(
          db,
          {v1::FINDING_KIND_FOR_OPERATOR, vehicle_.unit.plate(), period_.number(), issuance_.count,
           "its unit fetched tokens whose indices another recorded request shares, and showed no "
           "receipt for either, so both are charged: make a correction if you believe that it "
           "never had the other's"},
          now_);
    }
    return issuance_body(db, vehicle_, period_.number(), issuance_);
  }

 private:
  static Refusal is_over() {
    return not_now("NOT_ISSUING", "the period is over, and issues no more tokens");
  }

  std::optional<Issuance> earlier_charge() const {
    if (!bill_ || !rivals_) return std::nullopt;
    const Issuance* own = rivals_->own();
    if (own && own->is_confirmed()) return *own;
    if (own && !own->request_id.empty()) {
      // The settlement may have counted another request in its place.
      if (bill_->shown.state() == v1::BILL_STATE_SETTLED) throw is_over();
      return *own;
    }
    if (!own && !rivals_->is_place_taken()) return std::nullopt;
    throw Refusal(Code::already_exists, "INDEX_REUSED",
                  "some of these indices were charged for other messages");
  }

  void check_standing(Snapshot db) const {
    if (vehicle_.unit.ended())
      throw not_now("UNIT_ENDED", "this unit is lost, or its vehicle's enrolment has ended");
    if (is_closed(db, period_.number()) || (bill_ && bill_->shown.state() != v1::BILL_STATE_OPEN))
      throw is_over();
    const std::int64_t fits = tokens_that_fit(db, vehicle_, period_);
    if (issuance_.count <= fits) return;
    throw Refusal(
        Code::resource_exhausted, "CREDIT_LIMIT",
        fmt::format("the account's credit covers {} more tokens, not {}", fits, issuance_.count),
        {{"remaining", std::to_string(fits)}});
  }

  StoredVehicle vehicle_;
  const v1::Period& period_;
  Issuance issuance_;
  Seconds now_;
  std::optional<StoredBill> bill_;
  ClassTerms terms_;
  std::optional<Rivals> rivals_;
  std::optional<Issuance> earlier_;
};

// Another unit may have used the code in the time that the books have lost.
void require_undoubted_code(Snapshot db, const StoredVehicle& vehicle) {
  if (!last_recovery(db).doubts_code_of(vehicle.id)) return;
  throw not_now("RECOVERING",
                "the toll is recovering, and cannot tell yet whether this code has been used: try "
                "again once its operator has run `pairgate-toll recovery end`");
}

v1::IssueTokensResponse sign_and_charge(Context& context, const v1::IssueTokensRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const Seconds now = context.now();
  const Digest digest = digest_of(request);
  const auto order_in = [&](Snapshot db) { return Order(db, request, digest, period, now); };

  const Order asked = context.store.read(order_in);
  std::vector<Bytes> blinded;
  for (const std::string& each : request.blinded_messages()) {
    if (each.size() > max_blinded_bytes)
      throw Refusal(Code::invalid_argument, "BAD_BLINDED_MESSAGE", "a blinded message is too long");
    blinded.push_back(bytes_of(each));
  }
  v1::IssueTokensResponse response;
  for (const Bytes& each : asked.sign(context.keys, blinded))
    response.add_blind_signatures(text_of(each));

  const v1::ReceiptBody body = context.store.write(asked.scope(), [&](Transaction db) {
    const Order order = order_in(db);
    // The record would not show what the books do.
    if (order.has_rivals() != asked.has_rivals()) throw still_comparing();
    response.set_repeat(order.is_repeat());
    return order.charge(db);
  });
  if (const auto key = context.receipts.key())
    *response.mutable_receipt() = signed_receipt(*key, unit_digest(request.unit_key()), body);
  if (!response.repeat()) context.hooks.count_issued(request.blinded_messages_size());
  return response;
}

}  // namespace

Digest unit_digest(std::string_view unit_key) {
  require(unit_key.size() == unit_key_bytes, "a unit's key has 32 bytes");
  return tagged_hash("unit", {view_of(unit_key)});
}

Digest code_digest(std::string_view code) {
  SecretBytes plain;
  for (char c : code) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    // Codes lack the letters that look like these digits.
    if (c == 'O') c = '0';
    if (c == 'I' || c == 'L') c = '1';
    if ((c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')) plain.push_back(c);
  }
  return tagged_hash("code", {plain});
}

StoredVehicle vehicle_of_unit(Snapshot db, std::string_view unit_key) {
  if (auto found = find_by_unit(db, unit_digest(unit_key))) return *found;
  throw Refusal(Code::unauthenticated, "UNKNOWN_UNIT", "this unit is not enrolled here");
}

std::optional<Digest> well_formed_unit(std::string_view unit_key) {
  if (unit_key.size() != unit_key_bytes) return std::nullopt;
  return unit_digest(unit_key);
}

bool is_enrolled(Context& context, const Digest& unit) {
  return context.store.read([&](Snapshot db) { return find_by_unit(db, unit).has_value(); });
}

bool is_good_code(Context& context, const Digest& unit, std::string_view code) {
  return code.size() <= max_code_bytes && context.store.read([&](Snapshot db) {
    return find_by_code(db, code_digest(code), unit).has_value();
  });
}

void require_enrolled(Context& context, std::string_view unit_key) {
  context.store.read([&](Snapshot db) { vehicle_of_unit(db, unit_key); });
}

// A message of any other length than its suite's is refused, so the length tells the suite.
std::size_t signing_cost(const v1::IssueTokensRequest& request) {
  constexpr std::size_t point_bytes = 48;
  constexpr std::size_t rsa_cost = 10;
  std::size_t cost = 0;
  for (const std::string& each : request.blinded_messages())
    cost += each.size() > point_bytes ? rsa_cost : 1;
  return cost;
}

v1::EnrolResponse enrol(Context& context, const v1::EnrolRequest& request) {
  require(request.code().size() <= max_code_bytes, "the code is too long");
  const Digest unit = unit_digest(request.unit_key());
  const Digest code = code_digest(request.code());
  const auto claimable = [&](Snapshot db) {
    const auto vehicle = find_by_code(db, code, unit);
    if (!vehicle) {
      throw Refusal(Code::unauthenticated, "UNKNOWN_CODE",
                    "this enrolment code is mistyped or withdrawn, or another unit has used it");
    }
    const auto own = find_by_unit(db, unit);
    if (own && own->id != vehicle->id)
      throw Refusal(Code::already_exists, "UNIT_IN_USE", "this unit is another vehicle's");
    if (!own) require_undoubted_code(db, *vehicle);
    return *vehicle;
  };
  context.comparison.finish();
  // First in a read, so that a stranger never holds up a writer.
  const Scope scope{on_account(context.store.read(claimable).unit.account()),
                    {Subject::unit, text_of(unit)}};
  const Seconds now = context.clock();
  v1::EnrolResponse response;
  const v1::ReceiptBody body = context.store.write(scope, [&](Transaction db) {
    require_compared(db);
    const StoredVehicle vehicle = claimable(db);
    if (!attachment_of(db, vehicle).unit) {
      // Later than any use of the code before the last setback, whatever the clock says now.
      attach_unit_at(db, vehicle.id, unit, std::max(now, last_recovery(db).begin_time + 1));
      mark_unit_heard(db, vehicle.id);
    }
    *response.mutable_unit() = vehicle.unit;
    return enrolment_body(db, vehicle);
  });
  if (const auto key = context.receipts.key())
    *response.mutable_receipt() = signed_receipt(*key, unit, body);
  return response;
}

v1::GetUnitResponse get_unit(Context& context, const v1::GetUnitRequest& request) {
  context.comparison.finish();
  v1::GetUnitResponse response;
  response.set_time(context.now());
  *response.mutable_unit() =
      context.store.read([&](Snapshot db) { return vehicle_of_unit(db, request.unit_key()).unit; });
  return response;
}

// It signs before it charges, so that an outage costs nothing, and answers after, so that nothing
// is free. pairgated records a request whole, so the signing cannot be cut. The charge is in the
// same step, so that a call that is cancelled leaves nothing in that record which the books lack.
Steps<v1::IssueTokensResponse> issue_tokens(Context& context,
                                            const v1::IssueTokensRequest& request) {
  require(request.blinded_messages_size() > 0, "there are no blinded messages");
  require(request.first_index() >> 62 == 0, "the first index is past 2^62");
  period_of(*context.schedule(), request.period());
  context.comparison.finish();
  require_enrolled(context, request.unit_key());
  if (signing_cost(request) > brief_signing_cost) co_yield NextStep::lengthy;
  co_return sign_and_charge(context, request);
}

v1::ListIssuancesResponse list_issuances(Context& context,
                                         const v1::ListIssuancesRequest& request) {
  context.comparison.finish();
  return context.store.read([&](Snapshot db) {
    const std::int64_t vehicle = vehicle_of_unit(db, request.unit_key()).id;
    return issuance_page(db, vehicle, request.period(), page_of(request));
  });
}

}  // namespace pairgate::toll::backend
