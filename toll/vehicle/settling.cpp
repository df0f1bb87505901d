// How a session gives tokens back.
#include <algorithm>

#include "vehicle/session.hpp"

namespace pairgate::toll::unit {

// From the start each time, since the server skips what it has.
template <class Message, class Take>
void Session::send_tokens(const v1::Period& period, Standing standing, Take take) {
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
std::optional<ServiceError> Session::bar_to_returns(std::uint32_t period) const try {
  payment_.call<v1::ReturnTokensResponse>(about<v1::ReturnTokensRequest>(period));
  return std::nullopt;
} catch (const ServiceError& error) {
  if (error.code() != ServiceError::Code::failed_precondition) throw;
  return error;
}

// The statement has the account's other vehicles too.
std::optional<Money> Session::default_bill(std::uint32_t period, std::uint64_t issued) const {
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

void Session::settle(const v1::Period& period) {
  const std::uint32_t number = period.number();
  if (file_.tallies()[number].billed) return;
  if (clock_() < settlement_start(period))
    throw VehicleError("settlement of " + about_period(period) + " has not opened yet");
  reconcile();
  const std::uint64_t issued = file_.tallies()[number].issued;
  if (issued == 0) {
    for (const Request& uncharged : file_.requests(number)) file_.refuse(uncharged);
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
  const auto response = payment_.call<v1::SettleResponse>(about<v1::SettleRequest>(number));
  file_.write([&] {
    file_.close(period, response.bill().amount());
    keep_receipt(response.receipt());
  });
}

std::uint64_t Session::surrender() {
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
  present_receipts();  // for one that says that the unit is lost
  return total;
}

}  // namespace pairgate::toll::unit
