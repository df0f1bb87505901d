#include "vehicle/visit.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/packing.hpp"
#include "openssl/random.hpp"
#include "pairgate/wallet.hpp"

namespace pairgate::toll::unit {
namespace {

constexpr std::uint64_t max_count = 1'000'000;
constexpr std::uint64_t index_limit = std::uint64_t{1} << 62;
// Signing these takes the server seconds, and a request must be answered in time.
constexpr std::uint64_t max_rsa_items = 1024;

bool is_among(const ServiceError& error, std::initializer_list<std::string_view> reasons) {
  return std::find(reasons.begin(), reasons.end(), error.reason()) != reasons.end();
}

// Whether a request for tokens is known not to be charged.
bool is_refusal(const ServiceError& error) {
  return is_among(error, {"CREDIT_LIMIT", "NOT_ISSUING", "UNIT_ENDED", "INDEX_REUSED"});
}

std::string about_period(const v1::Period& period) { return "the period \"" + period.name() + '"'; }

wallet::IssuingLock turn_for(const File& file) try {
  return {file.path(), [] {}};
} catch (const WalletError& error) {
  throw VehicleError(error.what());
}

Link payment_link(const Route& route, const Link& registration) {
  if (route.payment_server.empty()) return registration;
  ClientOptions options = route.registration;
  options.server = route.payment_server;
  return Link(options);
}

// No copy of the file, and no unit restored from a record with gaps, comes upon a used index.
std::uint64_t random_index() {
  std::array<std::uint8_t, 8> bytes{};
  openssl::fill_random(bytes);
  return number_in(bytes) % (index_limit / 2);
}

// The first index of the tokens that can be spent only after this time.
std::uint64_t first_index_after(const v1::Period& period, Seconds time) {
  if (time < period.start_time()) return 0;
  if (period.scheme() != v1::SCHEME_TIME_BOUND || time >= period.end_time()) return index_limit;
  return first_index_of(period, interval_at(period, time)) + period.slots();
}

// A driver has no credential, so the usual advice would mislead.
template <class Response>
v1::Unit ask_for_unit(const Link& link, const google::protobuf::Message& request) try {
  v1::Unit vehicle = link.call<Response>(request).unit();
  if (vehicle.vehicle_id().empty()) throw link.bad_response("named no vehicle");
  return vehicle;
} catch (const ServiceError& error) {
  if (!is_among(error, {"UNKNOWN_CODE", "UNKNOWN_UNIT"})) throw;
  throw ServiceError(
      error.code(), error.reason(),
      error.reason() == "UNKNOWN_CODE"
          ? "the server refused the code: it is mistyped, or another unit has used it"
          : "the server knows no unit with this seed: is it the right toll's?");
}

}  // namespace

Visit::Visit(File& file, Route route, Clock clock)
    : file_(file),
      turn_(turn_for(file)),
      route_(std::move(route)),
      clock_(std::move(clock)),
      registration_(route_.registration),
      payment_(payment_link(route_, registration_)),
      schedule_(registration_.schedule(*file.schedule())) {
  // A server that may yet refuse the code does not get to pin its key.
  if (file_.is_enrolled()) file_.save(schedule_);
}

template <class Message>
Message Visit::about(std::uint32_t period) const {
  Message request;
  request.set_unit_key(unit_key(file_.seed().bytes()));
  request.set_period(period);
  return request;
}

const v1::Period& Visit::period(std::string_view name) const {
  if (!name.empty()) {
    if (const v1::Period* named = schedule_.named(name)) return *named;
    throw VehicleError("the schedule has no period named \"" + std::string(name) + '"');
  }
  const Seconds now = clock_();
  for (std::uint32_t number = 1; number <= schedule_.period_count(); ++number) {
    if (now < schedule_.find(number)->end_time()) return *schedule_.find(number);
  }
  throw VehicleError("no period runs or is announced, by this unit's clock");
}

void Visit::enrol(std::string_view code) {
  v1::EnrolRequest request;
  request.set_code(std::string(code));
  request.set_unit_key(unit_key(file_.seed().bytes()));
  adopt(ask_for_unit<v1::EnrolResponse>(registration_, request));
}

void Visit::adopt(const v1::Unit& vehicle) {
  if (file_.is_enrolled() && file_.vehicle().vehicle_id() != vehicle.vehicle_id())
    throw VehicleError(quoted(file_.path()) + " is another vehicle's: name a new file");
  file_.write([&] {
    file_.enrol(vehicle, route_);
    file_.save(schedule_);
  });
}

void Visit::restore(OldUnit old_unit) {
  v1::GetUnitRequest request;
  request.set_unit_key(unit_key(file_.seed().bytes()));
  adopt(ask_for_unit<v1::GetUnitResponse>(registration_, request));
  reconcile();
  if (old_unit != OldUnit::destroyed) return;
  // A new device's clock may be slow, and would take spent tokens for those still to come.
  const Seconds now = std::max(clock_(), registration_.call<v1::GetUnitResponse>(request).time());
  for (const auto& [number, tally] : file_.tallies()) {
    if (tally.is_stopped) continue;
    const v1::Period& listed = *schedule_.find(number);
    const std::uint64_t first = first_index_after(listed, now + clock_tolerance(listed));
    fetch_foreign(number, first);
    file_.trust_from(number, first);
  }
}

std::vector<Request> Visit::charged_requests(std::uint32_t period) const {
  std::vector<Request> charged;
  registration_.for_each_page<v1::ListIssuancesResponse>(
      about<v1::ListIssuancesRequest>(period), [&](const v1::ListIssuancesResponse& page) {
        for (const v1::Issuance& each : page.issuances()) {
          if (each.first_index() >= index_limit || each.count() - 1 >= max_request_items)
            throw registration_.bad_response("listed a request that no unit can make");
          charged.push_back({period, each.first_index(), each.count(), RequestState::foreign});
        }
      });
  return charged;
}

// Finishes the requests that were charged. One that this file never made shows that another file
// has the seed, and may have spent any token.
void Visit::reconcile() {
  const auto tallies = file_.tallies();
  std::vector<Request> unfinished;
  std::vector<Request> foreign;
  bool is_in_use = tallies.empty();
  for (std::uint32_t number = 1; number <= schedule_.period_count(); ++number) {
    const auto tally = tallies.find(number);
    if (tally != tallies.end() && tally->second.billed) continue;
    is_in_use = is_in_use || tally != tallies.end() ||
                clock_() < settlement_deadline(*schedule_.find(number));
    if (!is_in_use) continue;
    const std::vector<Request> known = file_.requests(number);
    for (const Request& charged : charged_requests(number)) {
      const auto own = std::find_if(known.begin(), known.end(), [&](const Request& each) {
        return each.first_index == charged.first_index && each.count == charged.count;
      });
      if (own == known.end()) {
        foreign.push_back(charged);
      } else if (own->state == RequestState::pending) {
        unfinished.push_back(*own);
      }
    }
  }

  if (foreign.empty()) {
    for (const Request& request : unfinished) fetch_charged(request);
    return;
  }
  foreign.insert(foreign.end(), unfinished.begin(), unfinished.end());
  file_.write([&] {
    file_.doubt_all();
    for (Request& request : foreign) {
      request.state = RequestState::foreign;
      file_.put(request);
    }
  });
}

void Visit::fetch(const Request& request) {
  const Holder holder(file_.seed().bytes(), file_.vehicle(), *schedule_.find(request.period));
  file_.keep(request, holder.issue(registration_, request.first_index, request.count).tokens,
             request.state == RequestState::pending ? Standing::ready : Standing::doubtful);
}

// Once the key has expired its tokens cannot be had, but they are still owed for.
void Visit::fetch_charged(const Request& request) try {
  fetch(request);
} catch (const ServiceError& error) {
  if (!is_refusal(error)) throw;
  file_.put({request.period, request.first_index, request.count, RequestState::foreign});
}

void Visit::fetch_foreign(std::uint32_t period, std::uint64_t first_index) {
  for (const Request& request : file_.requests(period)) {
    if (request.state == RequestState::foreign && request.end_index() > first_index)
      fetch_charged(request);
  }
}

std::optional<Request> Visit::next_request(const v1::Period& period, std::uint64_t count,
                                           Counting counting) {
  const std::uint64_t most = period.suite() == "rsa" ? max_rsa_items : max_request_items;
  const auto request = [&](std::uint64_t first, std::uint64_t wanted) {
    return Request{period.number(), first, static_cast<std::uint32_t>(std::min(wanted, most))};
  };
  if (period.scheme() != v1::SCHEME_TIME_BOUND) {
    const Tally tally = file_.tallies()[period.number()];
    const std::uint64_t have = tally.ready + (counting == Counting::ready ? 0 : tally.spent);
    if (have >= count) return std::nullopt;
    return request(random_index(), count - have);
  }

  // The first run of indices, from this interval on, that no request covers.
  std::uint64_t first =
      first_index_of(period, interval_at(period, std::max(clock_(), period.start_time())));
  std::uint64_t end = first_index_of(period, period.end_time());
  for (const Request& made : file_.requests(period.number())) {
    if (made.first_index > first) end = std::min(end, made.first_index);
    if (made.first_index <= first) first = std::max(first, made.end_index());
  }
  if (first >= end) return std::nullopt;
  return request(first, end - first);
}

void Visit::fill(const v1::Period& period, std::uint64_t count, Counting counting) {
  if (count > max_count && period.scheme() != v1::SCHEME_TIME_BOUND)
    throw VehicleError("a unit asks for at most 1,000,000 tokens at a time");
  if (file_.is_stopped(period.number()))
    throw VehicleError("the tokens of " + about_period(period) + " are returned or surrendered");
  if (!class_index(period.tariff(), file_.vehicle().vehicle_class()))
    throw VehicleError(about_period(period) + " has no tokens for this vehicle's class");
  reconcile();

  // What is still pending may be on its way to being charged, so it is not asked for anew.
  for (const Request& request : file_.requests(period.number())) {
    try {
      if (request.state == RequestState::pending) fetch(request);
    } catch (const ServiceError& error) {
      if (!is_refusal(error)) throw;
      file_.remove(request);
    }
  }

  while (const std::optional<Request> request = next_request(period, count, counting)) {
    file_.put(*request);
    try {
      fetch(*request);
    } catch (const ServiceError& error) {
      if (!is_refusal(error)) throw;
      file_.remove(*request);
      std::string cause = error.what();
      if (cause.ends_with('.')) cause.pop_back();
      throw ServiceError(error.code(), error.reason(),
                         cause + "; these " + std::to_string(request->count) +
                             " tokens were not charged, and the unit keeps the " +
                             std::to_string(file_.tallies()[period.number()].ready) +
                             " that are ready");
    }
  }
}

// From the start each time, since the server skips what it has.
template <class Message, class Take>
void Visit::send_tokens(const v1::Period& period, Standing standing, Take take) {
  const Holder holder(file_.seed().bytes(), file_.vehicle(), period);
  const std::vector<std::uint64_t> order = file_.indices_by_message(period.number(), standing);
  for (std::size_t sent = 0; sent < order.size(); sent += max_request_items) {
    const auto chunk =
        std::span(order).subspan(sent, std::min(order.size() - sent, max_request_items));
    auto request = about<Message>(period.number());
    for (const HeldToken& token : file_.tokens(period.number(), standing, chunk))
      *request.add_tokens() = holder.returned(token);
    take(request);
  }
}

// An empty chunk shows no token, and is refused as any other would be.
std::optional<ServiceError> Visit::bar_to_returns(std::uint32_t period) const try {
  payment_.call<v1::ReturnTokensResponse>(about<v1::ReturnTokensRequest>(period));
  return std::nullopt;
} catch (const ServiceError& error) {
  if (error.code() != ServiceError::Code::failed_precondition) throw;
  return error;
}

// The statement has the account's other vehicles too.
std::optional<Money> Visit::default_bill(std::uint32_t period, std::uint64_t issued) const {
  const std::string plate = file_.vehicle().plate();
  std::optional<Money> amount;
  payment_.for_each_page<v1::GetStatementResponse>(
      about<v1::GetStatementRequest>(period), [&](const v1::GetStatementResponse& page) {
        for (const v1::Bill& bill : page.statement().bills()) {
          if (bill.plate() == plate && bill.issued() == issued &&
              bill.state() == v1::BILL_STATE_DEFAULTED)
            amount = bill.amount();
        }
      });
  return amount;
}

void Visit::settle(const v1::Period& period) {
  const std::uint32_t number = period.number();
  if (file_.tallies()[number].billed) return;
  if (clock_() < settlement_start(period))
    throw VehicleError("settlement of " + about_period(period) + " has not opened yet");
  reconcile();
  const std::uint64_t issued = file_.tallies()[number].issued;
  if (issued == 0) {
    for (const Request& uncharged : file_.requests(number)) file_.remove(uncharged);
    return;
  }

  // A token that the server has seen can never be broadcast, so a clock that is ahead must not make
  // the unit show any.
  const std::optional<ServiceError> bar = bar_to_returns(number);
  if (!bar) {
    file_.stop(number);
    send_tokens<v1::ReturnTokensRequest>(period, Standing::ready, [&](const auto& request) {
      payment_.call<v1::ReturnTokensResponse>(request);
    });
  } else if (bar->reason() != "ALREADY_SETTLED") {
    const std::optional<Money> owed =
        bar->reason() == "PERIOD_CLOSED" ? default_bill(number, issued) : std::nullopt;
    if (!owed) throw ServiceError(*bar);
    file_.close(period, *owed);
    return;
  }
  file_.close(period,
              payment_.call<v1::SettleResponse>(about<v1::SettleRequest>(number)).bill().amount());
}

std::uint64_t Visit::surrender() {
  reconcile();
  std::uint64_t total = 0;
  for (const auto& entry : file_.tallies()) {
    const std::uint32_t number = entry.first;
    if (entry.second.billed) continue;
    // Showing a settled period's tokens would give up their privacy for nothing.
    const std::optional<ServiceError> bar = bar_to_returns(number);
    if (bar && is_among(*bar, {"ALREADY_SETTLED", "PERIOD_CLOSED"})) continue;
    fetch_foreign(number, 0);
    file_.write([&] {
      file_.stop(number);
      file_.doubt_all();
    });
    std::uint64_t blocked = 0;
    send_tokens<v1::SurrenderTokensRequest>(
        *schedule_.find(number), Standing::doubtful, [&](const auto& request) {
          blocked = payment_.call<v1::SurrenderTokensResponse>(request).surrendered();
        });
    total += blocked;
  }
  return total;
}

}  // namespace pairgate::toll::unit
