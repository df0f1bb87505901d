// RegistrationService.
#include "openssl/sha256.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/ledger.hpp"

namespace pairgate::toll::backend {

// Time-bound needs up to 1.7 million. The bound keeps a free class from using up its key.
constexpr std::int64_t max_bill_tokens = 1 << 21;
constexpr std::size_t max_blinded_bytes = 512;

v1::EnrolResponse enrol(Context& context, const v1::EnrolRequest& request) {
  require(request.code().size() <= 256, "the code is too long");
  const Digest unit = unit_digest(request.unit_key());
  const Digest code = code_digest(request.code());
  const auto claimable = [&](Books& books) {
    const auto vehicle = find_vehicle(books,
                                      "WHERE code_digest = ? AND (unit_digest = ? OR"
                                      " (unit_digest IS NULL AND end_time = 0))",
                                      code, unit);
    if (!vehicle) {
      throw Refusal(Code::unauthenticated, "UNKNOWN_CODE",
                    "this enrolment code is mistyped or withdrawn, or another unit has used it");
    }
    if (find_vehicle(books, "WHERE unit_digest = ? AND id != ?", unit, vehicle->id))
      throw Refusal(Code::already_exists, "UNIT_IN_USE", "this unit is another vehicle's");
    return *vehicle;
  };
  context.store.read(claimable);  // so that a stranger never holds up a writer
  v1::EnrolResponse response;
  *response.mutable_unit() = context.store.write([&](Books& books) {
    const StoredVehicle vehicle = claimable(books);
    books.run("UPDATE vehicles SET unit_digest = ?, code = '' WHERE id = ?", unit, vehicle.id);
    return vehicle.unit;
  });
  return response;
}

v1::GetUnitResponse get_unit(Context& context, const v1::GetUnitRequest& request) {
  v1::GetUnitResponse response;
  response.set_time(context.now());
  *response.mutable_unit() = context.store.read(
      [&](Books& books) { return vehicle_of_unit(books, request.unit_key()).unit; });
  return response;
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
  Order(Books& books, const v1::IssueTokensRequest& request, const Digest& digest,
        const v1::Period& period, Seconds now)
      : vehicle_(vehicle_of_unit(books, request.unit_key())),
        period_(period),
        digest_(digest),
        first_(stored(request.first_index())),
        count_(request.blinded_messages_size()),
        now_(now),
        bill_(find_bill(books, vehicle_.id, period.number())) {
    const auto index = class_index(period.tariff(), vehicle_.unit.vehicle_class());
    if (!index) throw not_now("NOT_ISSUING", "the period lacks this vehicle's class");
    class_ = *index;
    Rows terms(books, "SELECT price, key_name FROM classes WHERE period = ? AND class = ?",
               period.number(), class_);
    terms.next();
    price_ = terms.integer(0);
    key_name_ = terms.text(1);
    is_repeat_ = was_charged(books);
    if (now >= (is_repeat_ ? period.keys(class_).expire_time() : period.end_time()))
      throw not_now("NOT_ISSUING", "the period is over, and issues no more tokens");
    if (!is_repeat_) check_standing(books);
  }

  bool is_repeat() const { return is_repeat_; }

  // The id keeps pairgated's meter from counting a request twice.
  std::vector<Bytes> sign(const Client& signer, std::span<const Bytes> blinded) const {
    const Digest id = tagged_hash("issuance", {view_of(vehicle_.unit.vehicle_id()),
                                               view_of(std::to_string(first_)), digest_});
    try {
      return signer.sign_blinded(key_name_, 1, id, blinded);
    } catch (const ServiceError& error) {
      if (error.reason() != "BAD_BLINDED_MESSAGE") throw;
      throw Refusal(Code::invalid_argument, error.reason(), "a blinded message is malformed");
    }
  }

  void charge(Books& books) const {
    const Money deposit = account_.prepaid() ? count_ * price_ : 0;
    if (!bill_) {
      books.run(("INSERT INTO bills (id, vehicle, period, account, class) VALUES (" +
                 next_id("bills") + ", ?, ?, ?, ?)")
                    .c_str(),
                vehicle_.id, period_.number(), account_.name(), class_);
    }
    const std::int64_t bill = books.integer("SELECT id FROM bills WHERE vehicle = ? AND period = ?",
                                            vehicle_.id, period_.number());
    books.run(
        "UPDATE bills SET issued = issued + ?, unpaid = unpaid + ?, deposit = deposit + ?"
        " WHERE id = ?",
        count_, account_.prepaid() ? 0 : count_, deposit, bill);
    books.run("INSERT INTO issuances VALUES (?, ?, ?, ?)", bill, first_, count_, digest_);
    post(books,
         {now_, v1::ENTRY_KIND_PREPAYMENT, period_.number(), account_.name(), vehicle_.id,
          vehicle_.unit.plate(), "", std::to_string(count_) + " tokens issued"},
         {{"account", deposit}, {"deposits", -deposit}});
  }

 private:
  bool was_charged(Books& books) const {
    if (!bill_) return false;
    Rows last(books,
              "SELECT first_index, count, digest FROM issuances WHERE bill = ? AND first_index < ?"
              " ORDER BY first_index DESC LIMIT 1",
              bill_->id, first_ + count_);
    if (!last.next() || last.integer(0) + last.integer(1) <= first_) return false;
    if (last.integer(0) == first_ && last.text(2) == text_of(digest_)) return true;
    throw Refusal(Code::already_exists, "INDEX_REUSED",
                  "some of these indices were charged for other messages");
  }

  void check_standing(Books& books) {
    if (vehicle_.unit.ended())
      throw not_now("UNIT_ENDED", "this unit is lost, or its vehicle's enrolment has ended");
    if (is_closed(books, period_.number()) ||
        (bill_ && bill_->shown.state() != v1::BILL_STATE_OPEN))
      throw not_now("NOT_ISSUING", "the period is over, and issues no more tokens");
    account_ = account_named(books, vehicle_.unit.account());
    const Money room = account_.credit_limit() - account_.balance() - account_.unsettled();
    std::int64_t fits = max_bill_tokens - (bill_ ? stored(bill_->shown.issued()) : 0);
    if (price_ > 0) fits = std::clamp<std::int64_t>(room / price_, 0, fits);
    if (count_ <= fits) return;
    throw Refusal(Code::resource_exhausted, "CREDIT_LIMIT",
                  "the account's credit covers " + std::to_string(fits) + " more tokens, not " +
                      std::to_string(count_),
                  {{"remaining", std::to_string(fits)}});
  }

  StoredVehicle vehicle_;
  const v1::Period& period_;
  Digest digest_;
  std::int64_t first_;
  std::int64_t count_;
  Seconds now_;
  std::optional<StoredBill> bill_;
  int class_ = 0;
  Money price_ = 0;
  std::string key_name_;
  bool is_repeat_ = false;
  v1::Account account_;
};

// It signs before it charges, so that an outage costs nothing, and answers after, so that nothing
// is free.
v1::IssueTokensResponse issue_tokens(Context& context, const v1::IssueTokensRequest& request) {
  require(request.blinded_messages_size() > 0, "there are no blinded messages");
  require(request.first_index() >> 62 == 0, "the first index is past 2^62");
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const Seconds now = context.now();
  const Digest digest = digest_of(request);
  const auto order_in = [&](Books& books) { return Order(books, request, digest, period, now); };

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

  response.set_repeat(context.store.write([&](Books& books) {
    const Order order = order_in(books);
    if (!order.is_repeat()) order.charge(books);
    return order.is_repeat();
  }));
  if (!response.repeat()) context.hooks.count_issued(request.blinded_messages_size());
  return response;
}

v1::ListIssuancesResponse list_issuances(Context& context,
                                         const v1::ListIssuancesRequest& request) {
  return context.store.read([&](Books& books) {
    Rows rows(books,
              "SELECT first_index, count FROM issuances WHERE bill = (SELECT id FROM bills"
              " WHERE vehicle = ? AND period = ?) AND first_index > ? ORDER BY first_index LIMIT ?",
              vehicle_of_unit(books, request.unit_key()).id, request.period(),
              number_after(request.page_token()), page_size(request) + 1);
    v1::ListIssuancesResponse response;
    response.set_next_page_token(take_page(rows, page_size(request), [&] {
      v1::Issuance& issuance = *response.add_issuances();
      issuance.set_first_index(rows.integer(0));
      issuance.set_count(static_cast<std::uint32_t>(rows.integer(1)));
    }));
    return response;
  });
}

}  // namespace pairgate::toll::backend
