// PaymentService.
#include "pairgate/toll/v1/payment.pb.h"
#include "toll_rules/blocked.hpp"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/ledger.hpp"

namespace pairgate::toll::backend {

using Tokens = google::protobuf::RepeatedPtrField<v1::ReturnedToken>;

constexpr std::size_t max_signature_bytes = 512;
constexpr std::uint32_t max_cases_in_a_page = 20;

struct Standing {
  StoredVehicle vehicle;
  std::optional<StoredBill> bill;

  Standing(Books& books, std::string_view unit_key, const v1::Period& period)
      : vehicle(vehicle_of_unit(books, unit_key)),
        bill(find_bill(books, vehicle.id, period.number())) {}

  bool is_settled() const { return bill && bill->shown.state() == v1::BILL_STATE_SETTLED; }

  void require_unsettled(Books& books, const v1::Period& period) const {
    if (is_settled()) throw not_now("ALREADY_SETTLED", "this bill is settled, which is binding");
    require_unclosed(books, period.number());
  }

  void require_settling(Books& books, const v1::Period& period, Seconds now) const {
    require_unsettled(books, period);
    if (vehicle.lost_time != 0)
      throw not_now("UNIT_LOST", "this unit is lost, so the operator settles its tokens");
    if (now < settlement_start(period)) {
      throw not_now("SETTLEMENT_NOT_OPEN",
                    "settlement opens at " + time_text(settlement_start(period)));
    }
  }
};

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
std::vector<bool> verify_from(std::size_t first, Context& context, const Tokens& tokens,
                              std::span<const Digest> messages, const v1::Period& period,
                              const v1::Unit& unit) {
  const auto own_class = class_index(period.tariff(), unit.vehicle_class());
  std::vector<bool> valid(own_class ? first : messages.size());
  std::vector<VerifyItem> items;
  for (std::size_t i = first; own_class && i < messages.size(); ++i) {
    items.push_back(token_item(period, *own_class, messages[i],
                               view_of(tokens[static_cast<int>(i)].signature())));
  }
  for (const bool each : context.verify(items)) valid.push_back(each);
  return valid;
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
std::vector<std::vector<Sighting>> look_up(SightingStore& road, const Chunk& chunk) {
  std::vector<std::size_t> places;
  std::vector<Digest> wanted;
  for (std::size_t i = 0; i < chunk.messages.size(); ++i) {
    if (!chunk.valid[i] || (i > 0 && chunk.messages[i] == chunk.messages[i - 1])) continue;
    places.push_back(i);
    wanted.push_back(chunk.messages[i]);
  }
  std::vector<std::vector<Sighting>> found = road.find(wanted);
  std::vector<std::vector<Sighting>> sightings(chunk.messages.size());
  for (std::size_t i = 0; i < places.size(); ++i) sightings[places[i]] = std::move(found[i]);
  return sightings;
}

// The cursor makes a token count once, however often it comes. Returns how many were new.
std::int64_t count_chunk(Books& books, const StoredBill& bill, Chunk& chunk) {
  const Voids voids(books);
  sql::Statement hit(books, "INSERT INTO hits VALUES (?, ?, ?, ?)");
  std::int64_t returned = 0;
  std::int64_t good = 0;
  std::int64_t invalid = 0;
  for (std::size_t i = first_past(bill.cursor, chunk.messages); i < chunk.messages.size(); ++i) {
    if (i > 0 && chunk.messages[i] == chunk.messages[i - 1]) continue;
    ++returned;
    voids.remove_from(chunk.sightings[i]);
    if (!chunk.valid[i]) {
      ++invalid;
    } else if (chunk.sightings[i].empty()) {
      ++good;
    } else {
      Exhibit exhibit = exhibit_of(v1::CASE_KIND_FALSE_RETURN, chunk.sightings[i].front());
      exhibit.evidence.set_returned_a(chunk.tokens[static_cast<int>(i)].a());
      exhibit.evidence.set_returned_s(chunk.tokens[static_cast<int>(i)].s());
      hit.run(bill.id, exhibit.reader, exhibit.time, view_of(exhibit.evidence.SerializeAsString()));
    }
  }
  if (returned == 0) return 0;
  books.run(
      "UPDATE bills SET cursor = ?, returned = returned + ?, good = good + ?,"
      " invalid = invalid + ? WHERE id = ?",
      chunk.messages.back(), returned, good, invalid, bill.id);
  return returned;
}

v1::ReturnTokensResponse return_tokens(Context& context, const v1::ReturnTokensRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const Seconds now = context.now();
  const auto standing_in = [&](Books& books) {
    Standing standing(books, request.unit_key(), period);
    standing.require_settling(books, period, now);
    return standing;
  };
  const Standing before = context.store.read(standing_in);
  Chunk chunk{request.tokens(), messages_of(request.tokens(), period, before.vehicle.unit)};
  if (!std::is_sorted(chunk.messages.begin(), chunk.messages.end()))
    throw Refusal(Code::invalid_argument, "NOT_SORTED", "the tokens' messages are not in order");
  if (!before.bill) return {};
  const std::size_t first = first_past(before.bill->cursor, chunk.messages);
  if (first == chunk.messages.size()) {
    context.store.write([](Books& /*books*/) {});  // waits until a standby has the first one too
    return {};
  }
  if (before.bill->returned >= stored(before.bill->shown.issued() + max_request_items)) {
    throw Refusal(Code::invalid_argument, "TOO_MANY_ITEMS",
                  "this vehicle has returned far more tokens than it was issued");
  }

  const auto road = context.sealed_road(period);
  chunk.valid =
      verify_from(first, context, request.tokens(), chunk.messages, period, before.vehicle.unit);
  chunk.sightings = look_up(*road, chunk);
  context.hooks.count_returned(static_cast<double>(context.store.write([&](Books& books) {
    const auto bill = standing_in(books).bill;
    return bill ? count_chunk(books, *bill, chunk) : 0;
  })));
  return {};
}

void commit_returns(Books& books, const StoredVehicle& vehicle, const StoredBill& bill,
                    const v1::Period& period, Seconds now) {
  const Voids voids(books);
  Accusation accusation{v1::CASE_KIND_FALSE_RETURN,
                        vehicle.plate_key,
                        vehicle,
                        bytes_of(std::to_string(bill.id)),
                        {}};
  std::int64_t good = bill.good;
  Rows hits(books, "DELETE FROM hits WHERE bill = ? RETURNING reader, time, evidence", bill.id);
  while (hits.next()) {
    if (voids.covers(hits.integer(0), hits.integer(1))) {
      ++good;
      continue;
    }
    accusation.exhibits.push_back({hits.integer(0), hits.integer(1)});
    accusation.exhibits.back().evidence.ParseFromString(hits.text(2));
  }
  accusation.count = std::ssize(accusation.exhibits);
  if (accusation.count > 0) open_case(books, period, accusation, now);
  // The cursor is a token's message, which must not stay beside its vehicle.
  books.run("UPDATE bills SET seen = ?, cursor = ? WHERE id = ?", accusation.count, ByteView(),
            bill.id);
  charge(books, bill, v1::BILL_STATE_SETTLED, std::min(good, stored(bill.shown.issued())), now);
}

v1::SettleResponse settle(Context& context, const v1::SettleRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  context.store.read([&](Books& books) { vehicle_of_unit(books, request.unit_key()); });
  apply_deadlines(context);
  const Seconds now = context.now();
  v1::SettleResponse response;
  *response.mutable_bill() = context.store.write([&](Books& books) {
    const Standing standing(books, request.unit_key(), period);
    if (!standing.is_settled()) {
      standing.require_settling(books, period, now);
      if (standing.bill) commit_returns(books, standing.vehicle, *standing.bill, period, now);
    }
    if (const auto bill = find_bill(books, standing.vehicle.id, period.number()))
      return bill->shown;
    v1::Bill nothing;
    nothing.set_period(period.number());
    nothing.set_plate(standing.vehicle.unit.plate());
    nothing.set_state(v1::BILL_STATE_SETTLED);
    return nothing;
  });
  return response;
}

v1::SurrenderTokensResponse surrender_tokens(Context& context,
                                             const v1::SurrenderTokensRequest& request) {
  const auto schedule = context.schedule();
  const v1::Period& period = period_of(*schedule, request.period());
  const auto vehicle_in = [&](Books& books) {
    const Standing standing(books, request.unit_key(), period);
    standing.require_unsettled(books, period);
    return standing.vehicle;
  };
  const v1::Unit unit = context.store.read(vehicle_in).unit;
  const std::vector<Digest> messages = messages_of(request.tokens(), period, unit);
  const std::vector<bool> valid = verify_from(0, context, request.tokens(), messages, period, unit);
  std::vector<Digest> genuine;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    if (valid[i]) genuine.push_back(messages[i]);
  }

  v1::SurrenderTokensResponse response;
  response.set_surrendered(context.store.write([&](Books& books) {
    const std::int64_t id = vehicle_in(books).id;
    books.run("UPDATE vehicles SET lost_time = ? WHERE id = ? AND lost_time = 0", context.now(),
              id);
    block_tokens(books, period.number(), genuine, id);
    return books.integer("SELECT count(*) FROM blocked WHERE vehicle = ? AND period = ?", id,
                         period.number());
  }));
  return response;
}

// A unit that is sold or lost may be in other hands, and sees only what concerns itself.
std::int64_t scope_of(const StoredVehicle& vehicle) {
  return vehicle.unit.ended() ? vehicle.id : 0;
}

v1::GetStatementResponse get_statement(Context& context, const v1::GetStatementRequest& request) {
  apply_deadlines(context);
  v1::GetStatementResponse response;
  *response.mutable_statement() = context.store.read([&](Books& books) {
    const StoredVehicle vehicle = vehicle_of_unit(books, request.unit_key());
    v1::Statement statement =
        statement_of(books, {vehicle.unit.account(), scope_of(vehicle), request.period(),
                             page_size(request), request.page_token()});
    if (vehicle.unit.ended()) {
      statement.mutable_account()->Clear();
      statement.mutable_account()->set_name(vehicle.unit.account());
    }
    return statement;
  });
  return response;
}

v1::ListCasesResponse list_cases(Context& context, const v1::ListCasesRequest& request) {
  return context.store.read([&](Books& books) {
    const StoredVehicle vehicle = vehicle_of_unit(books, request.unit_key());
    Rows rows(books,
              "SELECT id FROM cases INDEXED BY cases_by_account WHERE account = ?"
              " AND ? IN (0, vehicle) AND id > ? ORDER BY id LIMIT ?",
              vehicle.unit.account(), scope_of(vehicle), number_after(request.page_token()),
              max_cases_in_a_page + 1);
    v1::ListCasesResponse response;
    response.set_next_page_token(take_page(rows, page_size(request, max_cases_in_a_page), [&] {
      *response.add_cases() = case_numbered(books, rows.integer(0), Detail::with_evidence);
    }));
    return response;
  });
}

v1::ContestCaseResponse contest_case(Context& context, const v1::ContestCaseRequest& request) {
  const std::int64_t id = stored(request.case_id());
  context.store.read([&](Books& books) {
    const StoredVehicle vehicle = vehicle_of_unit(books, request.unit_key());
    Rows own(books, "SELECT 1 FROM cases WHERE id = ? AND account = ? AND ? IN (0, vehicle)", id,
             vehicle.unit.account(), scope_of(vehicle));
    if (!own.next())
      throw Refusal(Code::not_found, "CASE_NOT_FOUND", "this account has no such case");
  });
  const auto schedule = context.schedule();
  v1::ContestCaseResponse response;
  *response.mutable_toll_case() = context.store.write([&](Books& books) {
    record_objection(books, *schedule, id, request.objection(), context.now());
    return case_numbered(books, id, Detail::with_evidence);
  });
  return response;
}

}  // namespace pairgate::toll::backend
