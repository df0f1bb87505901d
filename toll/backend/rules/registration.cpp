#include "toll_rules/registration.hpp"

#include "base/wipe.hpp"
#include "openssl/sha256.hpp"
#include "protocol/hashes.hpp"
#include "toll_rules/billing.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/periods.hpp"

namespace pairgate::toll::backend {
namespace {

// Time-bound needs up to 1.7 million. The bound keeps a free class from using up its key.
constexpr std::int64_t max_bill_tokens = 1 << 21;
constexpr std::size_t max_blinded_bytes = 512;

Digest unit_digest(std::string_view unit_key) {
  require(unit_key.size() == 32, "a unit's key has 32 bytes");
  return tagged_hash("unit", {view_of(unit_key)});
}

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
    const auto index = class_index(period.tariff(), vehicle_.unit.vehicle_class());
    if (!index) throw not_now("NOT_ISSUING", "the period lacks this vehicle's class");
    class_ = *index;
    terms_ = class_terms(db, period.number(), class_);
    is_repeat_ = was_charged(db);
    if (now >= (is_repeat_ ? period.keys(class_).expire_time() : period.end_time()))
      throw not_now("NOT_ISSUING", "the period is over, and issues no more tokens");
    if (!is_repeat_) check_standing(db);
  }

  Scope scope() const { return {on_account(vehicle_.unit.account())}; }
  bool is_repeat() const { return is_repeat_; }

  // The id keeps pairgated's meter from counting a request twice.
  std::vector<Bytes> sign(const Client& signer, std::span<const Bytes> blinded) const {
    const Digest id =
        tagged_hash("issuance", {view_of(vehicle_.unit.vehicle_id()),
                                 view_of(std::to_string(issuance_.first)), issuance_.digest});
    try {
      return signer.sign_blinded(terms_.key_name, 1, id, blinded);
    } catch (const ServiceError& error) {
      if (error.reason() != "BAD_BLINDED_MESSAGE") throw;
      throw Refusal(Code::invalid_argument, error.reason(), "a blinded message is malformed");
    }
  }

  void charge(Transaction db) const {
    const Money deposit = account_.prepaid() ? issuance_.count * terms_.price : 0;
    const std::int64_t bill =
        bill_ ? bill_->id : insert_bill(db, vehicle_.id, period_.number(), account_.name(), class_);
    add_issuance(db, bill, issuance_, account_.prepaid() ? 0 : issuance_.count, deposit);
    post(db,
         {now_, v1::ENTRY_KIND_PREPAYMENT, period_.number(), account_.name(), vehicle_.id,
          vehicle_.unit.plate(), "", std::to_string(issuance_.count) + " tokens issued"},
         {{book::account, deposit}, {book::deposits, -deposit}});
  }

 private:
  bool was_charged(Snapshot db) const {
    if (!bill_) return false;
    const auto last = last_issuance_before(db, bill_->id, issuance_.first + issuance_.count);
    if (!last || last->first + last->count <= issuance_.first) return false;
    if (last->first == issuance_.first && last->digest == issuance_.digest) return true;
    throw Refusal(Code::already_exists, "INDEX_REUSED",
                  "some of these indices were charged for other messages");
  }

  void check_standing(Snapshot db) {
    if (vehicle_.unit.ended())
      throw not_now("UNIT_ENDED", "this unit is lost, or its vehicle's enrolment has ended");
    if (is_closed(db, period_.number()) || (bill_ && bill_->shown.state() != v1::BILL_STATE_OPEN))
      throw not_now("NOT_ISSUING", "the period is over, and issues no more tokens");
    account_ = account_named(db, vehicle_.unit.account());
    const Money room = account_.credit_limit() - account_.balance() - account_.unsettled();
    std::int64_t fits = max_bill_tokens - (bill_ ? stored(bill_->shown.issued()) : 0);
    if (terms_.price > 0) fits = std::clamp<std::int64_t>(room / terms_.price, 0, fits);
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
  int class_ = 0;
  ClassTerms terms_;
  bool is_repeat_ = false;
  v1::Account account_;
};

}  // namespace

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

v1::EnrolResponse enrol(Context& context, const v1::EnrolRequest& request) {
  require(request.code().size() <= 256, "the code is too long");
  const Digest unit = unit_digest(request.unit_key());
  const Digest code = code_digest(request.code());
  const auto claimable = [&](Snapshot db) {
    const auto vehicle = find_by_code(db, code, unit);
    if (!vehicle) {
      throw Refusal(Code::unauthenticated, "UNKNOWN_CODE",
                    "this enrolment code is mistyped or withdrawn, or another unit has used it");
    }
    if (const auto other = find_by_unit(db, unit); other && other->id != vehicle->id)
      throw Refusal(Code::already_exists, "UNIT_IN_USE", "this unit is another vehicle's");
    return *vehicle;
  };
  // First in a read, so that a stranger never holds up a writer.
  const Scope scope{on_account(context.store.read(claimable).unit.account()),
                    {Subject::unit, text_of(unit)}};
  v1::EnrolResponse response;
  *response.mutable_unit() = context.store.write(scope, [&](Transaction db) {
    const StoredVehicle vehicle = claimable(db);
    attach_unit(db, vehicle.id, unit);
    return vehicle.unit;
  });
  return response;
}

v1::GetUnitResponse get_unit(Context& context, const v1::GetUnitRequest& request) {
  v1::GetUnitResponse response;
  response.set_time(context.now());
  *response.mutable_unit() =
      context.store.read([&](Snapshot db) { return vehicle_of_unit(db, request.unit_key()).unit; });
  return response;
}

// It signs before it charges, so that an outage costs nothing, and answers after, so that nothing
// is free.
v1::IssueTokensResponse issue_tokens(Context& context, const v1::IssueTokensRequest& request) {
  require(request.blinded_messages_size() > 0, "there are no blinded messages");
  require(request.first_index() >> 62 == 0, "the first index is past 2^62");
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
  for (const Bytes& each : asked.sign(context.signer, blinded))
    response.add_blind_signatures(text_of(each));

  response.set_repeat(context.store.write(asked.scope(), [&](Transaction db) {
    const Order order = order_in(db);
    if (!order.is_repeat()) order.charge(db);
    return order.is_repeat();
  }));
  if (!response.repeat()) context.hooks.count_issued(request.blinded_messages_size());
  return response;
}

v1::ListIssuancesResponse list_issuances(Context& context,
                                         const v1::ListIssuancesRequest& request) {
  return context.store.read([&](Snapshot db) {
    const std::int64_t vehicle = vehicle_of_unit(db, request.unit_key()).id;
    return issuance_page(db, vehicle, request.period(), page_of(request));
  });
}

}  // namespace pairgate::toll::backend
