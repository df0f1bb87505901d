// The list of accounts, and an account's statement.

#include "console/pages.hpp"

namespace pairgate::toll::console {
namespace {

const char* terms_of(const v1::Account& account) {
  return account.prepaid() ? "Prepaid" : "Postpaid";
}

Markup bills_card(const PageRequest& request, const v1::Statement& statement) {
  Table table({{"Plate"},
               {"Period"},
               {"State"},
               {"Issued", true},
               {"Refunded", true},
               {"Price", true},
               {"Amount", true}});
  for (const v1::Bill& bill : statement.bills()) {
    const bool is_open = bill.state() == v1::BILL_STATE_OPEN;
    Tone tone = is_open ? Tone::busy : Tone::good;
    if (bill.state() == v1::BILL_STATE_DEFAULTED) tone = Tone::warning;
    Markup refunded = is_open ? "" : with_commas(bill.refunded());
    if (bill.seen() > 0) refunded += below(with_commas(bill.seen()) + " more had been spent");
    if (bill.invalid() > 0) refunded += below(with_commas(bill.invalid()) + " more were invalid");
    table.add({plate(bill.plate()), request.period_name(bill.period()),
               badge(tone, words_of(bill.state())), with_commas(bill.issued()), refunded,
               request.money(bill.price()), is_open ? "" : request.money(bill.amount())});
  }
  return card("Bills",
              table.or_else(empty_state(
                  "No bills", "A vehicle gets one for each period that it has tokens in.")));
}

Markup entries_card(const PageRequest& request, const v1::Statement& statement) {
  Table table({{"Time"}, {"Kind"}, {"Period"}, {"Plate"}, {"Details"}, {"Added to debt", true}});
  for (const v1::Entry& entry : statement.entries()) {
    Money change = 0;
    for (const v1::Posting& posting : entry.postings())
      change += posting.book() == "account" ? posting.amount() : 0;
    Markup details = entry.reason().empty() ? "" : written(entry.reason());
    if (!entry.reference().empty()) details += below("Reference " + written(entry.reference()));
    table.add({moment(entry.time()), words_of(entry.kind()), request.period_name(entry.period()),
               plate(entry.plate()), details, request.money(change)});
  }
  return card("Ledger", table.or_else(empty_state(
                            "No entries", "Tolls, fines, payments and corrections appear here.")));
}

// An enrolment code is a secret, so only its presence shows.
Markup vehicles_card(const PageRequest& request, const std::string& account) {
  v1::ListVehiclesRequest ask;
  ask.set_account(account);
  ask.set_page_size(rows_per_page);
  ask.set_page_token(request.query.text("vehicles"));
  const auto page = request.server.call<v1::ListVehiclesResponse>(ask);
  Table table({{"Plate"}, {"Class"}, {"Unit"}, {"Since"}, {"Until"}});
  for (const v1::Vehicle& each : page.vehicles()) {
    Markup unit =
        each.waiting() ? badge(Tone::busy, "Not yet enrolled") : badge(Tone::good, "Enrolled");
    if (each.end_time() != 0) unit = badge(Tone::plain, "Ended");
    if (each.lost_time() != 0) unit = badge(Tone::warning, "Lost");
    table.add({plate(each.plate()), each.vehicle_class(), unit, moment(each.start_time()),
               each.end_time() == 0 ? "" : moment(each.end_time())});
  }
  const std::string more =
      url_of("/account", {{"name", account}, {"vehicles", page.next_page_token()}});
  return card("Vehicles",
              table.or_else(empty_state("No vehicles", "This account has none.")) +
                  (page.next_page_token().empty() ? "" : tag("p", link(more, "More vehicles"))));
}

}  // namespace

Page accounts_page(const PageRequest& request) {
  auto ask = request.paged<v1::ListAccountsRequest>();
  ask.set_search(request.query.text("search"));
  const auto page = request.server.call<v1::ListAccountsResponse>(ask);
  Table table({{"Account"},
               {"Holder"},
               {"Terms"},
               {"Owes", true},
               {"Unsettled", true},
               {"Credit limit", true}});
  for (const v1::Account& each : page.accounts()) {
    table.add({account_link(each.name()), each.holder().empty() ? "" : written(each.holder()),
               terms_of(each), request.money(each.balance()), request.money(each.unsettled()),
               request.money(each.credit_limit())});
  }
  const Markup none =
      ask.search().empty()
          ? empty_state("No accounts", "They come with " + command("vehicles import FILE") + ".")
          : empty_state("No account matches", "Try part of a name, or a whole plate.");
  const Markup search = filters(
      "/accounts", text_field("Account, holder or plate", "search", ask.search()), "Search");
  return {"Accounts", heading("Accounts", search) + card({}, table.or_else(none)) +
                          pager(url_of("/accounts", {{"search", ask.search()}}), ask.page_token(),
                                page.next_page_token())};
}

Page statement_page(const PageRequest& request) {
  auto ask = request.paged<v1::GetAccountRequest>();
  ask.set_account(request.query.text("name"));
  ask.set_period(request.chosen_period());
  const v1::Statement statement = request.server.call<v1::GetAccountResponse>(ask).statement();
  const v1::Account& account = statement.account();
  const std::string& name = account.name();

  const Markup period =
      filters("/account", hidden("name", name) + request.period_choice(ask.period(), true), "Show");
  const Markup holder = account.holder().empty() ? "" : written(account.holder()) + " · ";
  const bool is_in_credit = account.balance() < 0;
  Markup content =
      heading(written(name), period) +
      tag("p", holder + link(url_of("/cases", {{"account", name}}), "Its cases"), "lead") +
      tag("dl",
          tile(is_in_credit ? "In credit" : "Owes", request.money(std::abs(account.balance())),
               "over all periods") +
              tile("Unsettled", request.money(account.unsettled()), "tokens not yet charged") +
              tile("Credit limit", request.money(account.credit_limit()), terms_of(account)),
          "tiles");
  // The pages hold the bills and then the entries, so a part may be empty only on this page.
  const bool is_first = ask.page_token().empty();
  const bool is_whole = is_first && statement.next_page_token().empty();
  if (is_first || !statement.bills().empty()) content += bills_card(request, statement);
  if (is_whole || !statement.entries().empty()) content += entries_card(request, statement);
  content += pager(url_of("/account", {{"name", name}, {"period", unless_zero(ask.period())}}),
                   ask.page_token(), statement.next_page_token());
  if (is_first) content += vehicles_card(request, name);
  return {"Account " + name, content};
}

}  // namespace pairgate::toll::console
