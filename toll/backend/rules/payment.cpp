// Returning tokens, settling, and surrendering those of a lost unit.
#include "protocol/hashes.hpp"
#include "toll_rules/billing.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/catching_up.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/receipts.hpp"
#include "toll_rules/registration.hpp"
#include "toll_rules/token_verdicts.hpp"
#include "toll_store/periods.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

using Tokens = google::protobuf::RepeatedPtrField<v1::ReturnedToken>;

constexpr std::size_t max_signature_bytes = 512;

struct Standing {
  StoredVehicle vehicle;
  std::optional<StoredBill> bill;

  Standing(Snapshot db, std::string_view unit_key, const v1::Period& period)
      : vehicle(vehicle_of_unit(db, unit_key)), bill(find_bill(db, vehicle.id, period.number())) {}

  bool is_settled() const { return bill && bill->shown.state() == v1::BILL_STATE_SETTLED; }

  void require_unsettled(Snapshot db, const v1::Period& period) const {
    if (is_settled()) throw not_now("ALREADY_SETTLED", "this bill is settled, which is binding");
    require_unclosed(db, period.number());
  }

  void require_settling(Snapshot db, const v1::Period& period, Seconds now) const {
    require_compared(db);
    require_unsettled(db, period);
    if (vehicle.lost_time != 0)
      throw not_now("UNIT_LOST", "this unit is lost, so the operator settles its tokens");
    if (now < settlement_start(period)) {
      throw not_now("SETTLEMENT_NOT_OPEN",
                    "settlement opens at " + utc_time(settlement_start(period)));
    }
  }
};

Refusal setback_meanwhile() {
  return not_now("SETBACK", "the toll's books have gone back in time meanwhile: settle again");
}

// The chunks that a unit sent before a setback may be lost, and it would be billed for them.
template <class Request>
void require_same_epoch(Snapshot db, const Request& request) {
  if (!request.has_epoch() || request.epoch() == epoch_of(db)) return;
  throw setback_meanwhile();
}

// The vehicle's own id goes into each, so that another's token cannot verify.
std::vector<Digest> messages_of(const Tokens& tokens, const v1::Period& period,
                                const v1::Unit& unit) {
  const std::size_t s_size = period.scheme() == v1::SCHEME_SPOT_RECORD ? 0 : sizeof(Digest);
  std::vector<Digest> messages;
  for (const v1::ReturnedToken& token : tokens) {
    require(token.a().size() == sizeof(Digest) && token.s().size() == s_size &&
                token.signature().size() <= max_signature_bytes,
            "a token's a, s or signature has the wrong length");
    messages.push_back(
        message_of(view_of(token.a()), hash_b(period.scheme(), unit, view_of(token.s()))));
  }
  return messages;
}

// Those before `first` are not judged, and count as invalid.
Steps<std::vector<bool>> verify_from(std::size_t first, Context& context, const Tokens& tokens,
                                     std::span<const Digest> messages, const v1::Period& period,
                                     const v1::Unit& unit) {
  const auto own_class = class_index(period.tariff(), unit.vehicle_class());
  std::vector<bool> valid(own_class ? first : messages.size());
  const auto token_at = [&, index = own_class.value_or(0)](std::size_t i) {
    return token_item(period, index, messages[first + i],
                      view_of(tokens[static_cast<int>(first + i)].signature()));
  };
  auto verdicts = token_verdicts(context.signer, messages.size() - valid.size(), token_at);
  while (verdicts.advance()) co_yield verdicts.next();
  for (const bool each : verdicts.finish()) valid.push_back(each);
  co_return valid;
}

std::size_t first_past(const Bytes& cursor, std::span<const Digest> messages) {
  return std::partition_point(
             messages.begin(), messages.end(),
             [&](const Digest& each) { return Bytes(each.begin(), each.end()) <= cursor; }) -
         messages.begin();
}

struct Chunk {
  const Tokens& tokens;
  std::vector<Digest> messages;
  std::vector<bool> valid{};
  std::vector<std::vector<Sighting>> sightings{};
};

// A lookup takes longer for a token that was heard. So only those are made that use a token up:
// were it repeated, a driver could time it.
std::vector<std::vector<Sighting>> look_up(SightingStore& store, const Chunk& chunk) {
  std::vector<std::size_t> places;
  std::vector<Digest> wanted;
  for (std::size_t i = 0; i < chunk.messages.size(); ++i) {
    if (!chunk.valid[i] || (i > 0 && chunk.messages[i] == chunk.messages[i - 1])) continue;
    places.push_back(i);
    wanted.push_back(chunk.messages[i]);
  }
  std::vector<std::vector<Sighting>> found = store.find(wanted);
  std::vector<std::vector<Sighting>> sightings(chunk.messages.size());
  for (std::size_t i = 0; i < places.size(); ++i) sightings[places[i]] = std::move(found[i]);
  return sightings;
}

// The cursor makes a token count once, however often it comes. Returns how many were new.
std::int64_t count_chunk(Transaction db, StoredBill& bill, Chunk& chunk) {
  const Voids voids(db);
  const std::int64_t before = bill.returned;
  std::vector<Exhibit> hits;
  for (std::size_t i = first_past(bill.cursor, chunk.messages); i < chunk.messages.size(); ++i) {
    if (i > 0 && chunk.messages[i] == chunk.messages[i - 1]) continue;
    ++bill.returned;
    voids.remove_from(chunk.sightings[i]);
    if (!chunk.valid[i]) {
      ++bill.invalid;
    } else if (chunk.sightings[i].empty()) {
      ++bill.good;
    } else {
      Exhibit exhibit = exhibit_of(v1::CASE_KIND_FALSE_RETURN, chunk.sightings[i].front());
      exhibit.evidence.set_returned_a(chunk.tokens[static_cast<int>(i)].a());
      exhibit.evidence.set_returned_s(chunk.tokens[static_cast<int>(i)].s());
      hits.push_back(std::move(exhibit));
    }
  }
  if (bill.returned == before) return 0;
  add_hits(db, bill.id, hits);
  bill.cursor.assign(chunk.messages.back().begin(), chunk.messages.back().end());
  save_returns(db, bill);
  return bill.returned - before;
}

void commit_returns(Transaction db, const StoredVehicle& vehicle, StoredBill bill,
                    const v1::Period& period, Seconds now) {
  const Voids voids(db);
  std::vector<Exhibit> hits = take_hits(db, bill.id);
  const auto is_void = [&](const Exhibit& hit) { return voids.covers(hit.reader, hit.time); };
  const std::int64_t good = bill.good + stored(std::erase_if(hits, is_void));
  bill.seen = std::ssize(hits);
  if (bill.seen > 0) {
    open_case(db, period,
              {v1::CASE_KIND_FALSE_RETURN, vehicle.plate_key, vehicle,
               bytes_of(std::to_string(bill.id)), std::move(hits), bill.seen},
              now);
  }
  bill.cursor.clear();  // a token's message must not stay beside its vehicle
  save_returns(db, bill);
  charge(db, bill, v1::BILL_STATE_SETTLED, std::min(good, stored(bill.shown.issued())), now);
  mark_unit_heard(db, vehicle.id);  // even one of the first release, which presents nothing
  if (const Recovery last = last_recovery(db); last.begin_time >= settlement_start(period)) {
    report(db,
           {v1::FINDING_KIND_SECOND_TRY, vehicle.unit.plate(), period.number(), 1,
            fmt::format("settlement was open before the setback; now {} of {} tokens are refunded",
                        std::min(good, stored(bill.shown.issued())), bill.shown.issued())},
           now);
  }
}

}  // namespace

Steps<v1::ReturnTokensResponse> return_tokens(Context& context,
                                              const v1::ReturnTokensRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const Seconds now = context.now();
  const auto standing_in = [&](Snapshot db) {
    require_same_epoch(db, request);
    Standing standing(db, request.unit_key(), period);
    standing.require_settling(db, period, now);
    return standing;
  };
  context.comparison.finish();
  const Standing before = context.store.read(standing_in);
  Chunk chunk{request.tokens(), messages_of(request.tokens(), period, before.vehicle.unit)};
  if (!std::is_sorted(chunk.messages.begin(), chunk.messages.end()))
    throw Refusal(Code::invalid_argument, "NOT_SORTED", "the tokens' messages are not in order");
  if (!before.bill) co_return v1::ReturnTokensResponse();
  const Scope scope{on_account(before.bill->account)};
  const std::size_t first = first_past(before.bill->cursor, chunk.messages);
  if (first == chunk.messages.size()) {
    // This waits until a standby has the first one too.
    context.store.write(scope, [](Transaction /*db*/) {});
    co_return v1::ReturnTokensResponse();
  }
  if (before.bill->returned >= stored(before.bill->shown.issued() + max_request_items)) {
    throw Refusal(Code::invalid_argument, "TOO_MANY_ITEMS",
                  "this vehicle has returned far more tokens than it was issued");
  }

  for (auto matching = match_held_passages(context, before.vehicle.plate_key); matching.advance();)
    co_yield matching.next();
  const auto sightings = context.sealed_sightings(period);
  auto verdicts =
      verify_from(first, context, request.tokens(), chunk.messages, period, before.vehicle.unit);
  while (verdicts.advance()) co_yield verdicts.next();
  chunk.valid = verdicts.finish();

  // The rest is one step, so that cancelling the call cannot get a lookup that uses no token up.
  // Nor can sending it many times at once, as those that were counted meanwhile are left out.
  const std::optional<StoredBill> latest = context.store.read(standing_in).bill;
  const std::size_t counted = latest ? first_past(latest->cursor, chunk.messages) : 0;
  if (counted < first) throw setback_meanwhile();
  std::fill_n(chunk.valid.begin(), counted, false);
  chunk.sightings = look_up(*sightings, chunk);
  context.hooks.count_returned(static_cast<double>(context.store.write(scope, [&](Transaction db) {
    auto bill = standing_in(db).bill;
    return bill ? count_chunk(db, *bill, chunk) : 0;
  })));
  co_return v1::ReturnTokensResponse();
}

Steps<v1::SettleResponse> settle(Context& context, const v1::SettleRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  context.comparison.finish();
  const StoredVehicle vehicle =
      context.store.read([&](Snapshot db) { return vehicle_of_unit(db, request.unit_key()); });
  const Scope scope{on_account(vehicle.unit.account())};
  // A unit with nothing to return has had none matched by return_tokens().
  for (auto matching = match_held_passages(context, vehicle.plate_key); matching.advance();)
    co_yield matching.next();
  while (apply_some_deadlines(context)) co_yield NextStep::brief;
  const Seconds now = context.now();
  if (now >= settlement_start(period)) context.require_fit_to_settle(period);
  v1::SettleResponse response;
  std::optional<v1::ReceiptBody> body;
  Requester requester;
  std::string key_name;
  *response.mutable_bill() = context.store.write(scope, [&](Transaction db) {
    require_same_epoch(db, request);
    const Standing standing(db, request.unit_key(), period);
    if (!standing.is_settled()) {
      standing.require_settling(db, period, now);
      if (standing.bill) commit_returns(db, standing.vehicle, *standing.bill, period, now);
    }
    if (const auto bill = find_bill(db, standing.vehicle.id, period.number())) {
      body = settlement_body(db, standing.vehicle, bill->shown);
      requester = requester_of(db, standing.vehicle);
      key_name = settlements_key_name(schedule_key(db).name, period.number());
      return bill->shown;
    }
    v1::Bill nothing;
    nothing.set_period(period.number());
    nothing.set_plate(standing.vehicle.unit.plate());
    nothing.set_state(v1::BILL_STATE_SETTLED);
    return nothing;
  });
  if (!body) co_return response;
  record_settlement(context.signer, *schedule, *body, key_name, requester);
  if (const auto key = context.receipts.key())
    *response.mutable_receipt() = signed_receipt(*key, requester.unit, *body);
  co_return response;
}

Steps<v1::SurrenderTokensResponse> surrender_tokens(Context& context,
                                                    const v1::SurrenderTokensRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const auto vehicle_in = [&](Snapshot db) {
    const Standing standing(db, request.unit_key(), period);
    standing.require_unsettled(db, period);
    return standing.vehicle;
  };
  context.comparison.finish();
  const v1::Unit unit = context.store.read(vehicle_in).unit;
  const std::vector<Digest> messages = messages_of(request.tokens(), period, unit);
  auto verdicts = verify_from(0, context, request.tokens(), messages, period, unit);
  while (verdicts.advance()) co_yield verdicts.next();
  const std::vector<bool> valid = verdicts.finish();
  std::vector<Digest> genuine;
  Scope scope{on_account(unit.account())};
  for (std::size_t i = 0; i < messages.size(); ++i) {
    if (!valid[i]) continue;
    genuine.push_back(messages[i]);
    scope.emplace_back(Subject::token, text_of(messages[i]));
  }

  v1::SurrenderTokensResponse response;
  response.set_surrendered(context.store.write(scope, [&](Transaction db) {
    StoredVehicle vehicle = vehicle_in(db);
    const Seconds now = context.now();  // a clock that has jumped refuses a lost unit too
    if (vehicle.lost_time == 0) {
      vehicle.lost_time = now;
      save_ending(db, vehicle);
    }
    return block_tokens(db, vehicle.id, period.number(), genuine);
  }));
  co_return response;
}

Steps<v1::GetStatementResponse> get_statement(Context& context,
                                              const v1::GetStatementRequest& request) {
  require_enrolled(context, request.unit_key());
  while (apply_some_deadlines(context)) co_yield NextStep::brief;
  v1::GetStatementResponse response;
  *response.mutable_statement() = context.store.read([&](Snapshot db) {
    const StoredVehicle vehicle = vehicle_of_unit(db, request.unit_key());
    v1::Statement statement =
        statement_of(db, vehicle.unit.account(), {visible_to(vehicle), request.period()},
                     page_size(request), request.page_token());
    if (vehicle.unit.ended()) {
      statement.mutable_account()->Clear();
      statement.mutable_account()->set_name(vehicle.unit.account());
    }
    return statement;
  });
  co_return response;
}

}  // namespace pairgate::toll::backend
