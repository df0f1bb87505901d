// How a session gets tokens.
#include <fmt/format.h>

#include <algorithm>

#include "base/packing.hpp"
#include "openssl/random.hpp"
#include "vehicle/session.hpp"

namespace pairgate::toll::unit {
namespace {

constexpr std::uint64_t max_count = 1'000'000;
// Signing these takes the server seconds, and a request must be answered in time.
constexpr std::uint64_t max_rsa_items = 1024;

// Whether a request for tokens is known not to be charged.
bool is_refusal(const ServiceError& error) {
  return is_among(error, {"CREDIT_LIMIT", "NOT_ISSUING", "UNIT_ENDED", "INDEX_REUSED"});
}

// No copy of the file, and no unit restored from a record with gaps, comes upon a used index.
std::uint64_t random_index() {
  std::array<std::uint8_t, 8> bytes{};
  openssl::fill_random(bytes);
  return number_in(bytes) % (index_limit / 2);
}

// Of a request that the toll has charged: it as foreign or pending, unless the file has dealt with
// it.
std::optional<Request> news_in(const Request& charged, std::span<const Request> known) {
  const auto own = std::ranges::find_if(known, [&](const Request& each) {
    return each.first_index == charged.first_index && each.count == charged.count;
  });
  if (own != known.end())
    return own->state == RequestState::pending ? std::optional(*own) : std::nullopt;
  const auto shares_tokens = [&](const Request& each) {
    return each.state != RequestState::pending && each.first_index < charged.end_index() &&
           charged.first_index < each.end_index();
  };
  if (charged.state == RequestState::pending && std::ranges::any_of(known, shares_tokens))
    return std::nullopt;
  return charged;
}

}  // namespace

std::vector<Request> Session::charged_requests(std::uint32_t period) const {
  std::vector<Request> charged;
  registration_.for_each_page<v1::ListIssuancesResponse>(
      about<v1::ListIssuancesRequest>(period), [&](const v1::ListIssuancesResponse& page) {
        for (const v1::Issuance& each : page.issuances()) {
          if (each.first_index() >= index_limit || each.count() - 1 >= max_request_items)
            throw registration_.bad_response("listed a request that no unit can make");
          Request& request =
              charged.emplace_back(Request{period, each.first_index(), each.count()});
          // Only pairgated signed it, and nobody has its tokens yet.
          const bool is_own = each.unconfirmed() && file_.was_refused(request);
          request.state = is_own ? RequestState::pending : RequestState::foreign;
        }
      });
  return charged;
}

// A request that this file never made shows that another file has the seed, and may have spent any
// token.
void Session::reconcile() {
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
      if (const auto news = news_in(charged, known))
        (news->state == RequestState::foreign ? foreign : unfinished).push_back(*news);
    }
  }

  if (foreign.empty()) {
    for (const Request& request : unfinished) {
      // Once it is fetched, the toll no longer lists it as unconfirmed.
      file_.put(request);
      fetch_charged(request);
    }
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

void Session::fetch(const Request& request) {
  const Holder holder(file_.seed().bytes(), file_.vehicle(), *schedule_.find(request.period));
  const Issued issued = holder.issue(registration_, request.first_index, request.count);
  file_.write([&] {
    file_.keep(request, issued.tokens,
               request.state == RequestState::pending ? Standing::ready : Standing::doubtful);
    keep_receipt(issued.receipt);
  });
}

// Once the key has expired its tokens cannot be had, but they are still owed for.
void Session::fetch_charged(const Request& request) try {
  fetch(request);
} catch (const ServiceError& error) {
  if (!is_refusal(error)) throw;
  file_.put({request.period, request.first_index, request.count, RequestState::foreign});
}

void Session::fetch_foreign(std::uint32_t period, std::uint64_t first_index) {
  for (const Request& request : file_.requests(period)) {
    if (request.state == RequestState::foreign && request.end_index() > first_index)
      fetch_charged(request);
  }
}

std::optional<Request> Session::next_request(const v1::Period& period, std::uint64_t count,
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

void Session::fill(const v1::Period& period, std::uint64_t count, Counting counting) {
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
      file_.refuse(request);
    }
  }

  while (const std::optional<Request> request = next_request(period, count, counting)) {
    file_.put(*request);
    try {
      fetch(*request);
    } catch (const ServiceError& error) {
      if (!is_refusal(error)) throw;
      file_.refuse(*request);
      std::string cause = error.what();
      if (cause.ends_with('.')) cause.pop_back();
      throw ServiceError(
          error.code(), error.reason(),
          fmt::format(
              "{}; these {} tokens were not charged, and the unit keeps the {} that are ready",
              cause, request->count, file_.tallies()[period.number()].ready));
    }
  }
}

}  // namespace pairgate::toll::unit
