// The operator's calls on accounts, the ledger and cases.
#include "pairgate/toll/v1/operator.pb.h"
#include "toll_rules/cases.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_rules/ledger.hpp"

namespace pairgate::toll::backend {

// With the longest reasons, a page still fits gRPC's default limit on a response.
constexpr std::uint32_t most_cases_in_a_page = 500;

// SQL for "in the period of this parameter, unless that is 0". Only PostgreSQL has an index that
// also gives the order.
std::string in_period(Books& books, const std::string& parameter, std::uint32_t period) {
  if (period != 0 && books.dialect() == sql::Dialect::postgres) return "period = " + parameter;
  return parameter + " IN (0, period)";
}

v1::ListAccountsResponse list_accounts(Context& context, const v1::ListAccountsRequest& request) {
  check_text("the search", request.search(), 0, 200);
  apply_deadlines(context);
  return context.store.read([&](Books& books) {
    const std::string name = books.either("name", "lower(name)");
    const std::string place = books.either("instr", "strpos");
    const std::string sql =
        "SELECT name FROM accounts WHERE " + name + " > ?1 AND (" + place +
        "(lower(name), ?2) > 0 OR " + place +
        "(lower(holder), ?2) > 0"
        " OR name IN (SELECT account FROM vehicles WHERE plate_key = ?3)) ORDER BY " +
        name + " LIMIT ?4";
    Rows rows(books, sql.c_str(), lower_case(request.page_token()), lower_case(request.search()),
              plate_key(request.search()).value_or(""), page_size(request) + 1);
    v1::ListAccountsResponse response;
    response.set_next_page_token(take_page(rows, page_size(request), [&] {
      *response.add_accounts() = account_named(books, rows.text(0));
    }));
    return response;
  });
}

v1::GetAccountResponse get_account(Context& context, const v1::GetAccountRequest& request) {
  apply_deadlines(context);
  v1::GetAccountResponse response;
  *response.mutable_statement() = context.store.read([&](Books& books) {
    return statement_of(
        books, {request.account(), 0, request.period(), page_size(request), request.page_token()});
  });
  return response;
}

v1::UpdateAccountResponse update_account(Context& context,
                                         const v1::UpdateAccountRequest& request) {
  check_text("the holder", request.holder(), 0, 200);
  require(request.credit_limit() >= 0 && request.credit_limit() <= max_amount,
          "the credit limit is out of range");
  v1::UpdateAccountResponse response;
  *response.mutable_account() = context.store.write([&](Books& books) {
    v1::Account account = account_named(books, request.account());
    if (request.has_holder()) account.set_holder(request.holder());
    if (request.has_prepaid()) account.set_prepaid(request.prepaid());
    if (request.has_credit_limit()) account.set_credit_limit(request.credit_limit());
    books.run("UPDATE accounts SET holder = ?, prepaid = ?, credit_limit = ? WHERE name = ?",
              account.holder(), account.prepaid() ? 1 : 0, account.credit_limit(), account.name());
    return account;
  });
  return response;
}

bool is_same_entry(const v1::Entry& entry, const Heading& heading, Money owed) {
  const auto is_debt = [&](const v1::Posting& each) {
    return each.book() == debtor_book(heading.account) && each.amount() == owed;
  };
  return entry.account() == heading.account && entry.period() == heading.period &&
         entry.reason() == heading.reason &&
         std::any_of(entry.postings().begin(), entry.postings().end(), is_debt);
}

v1::PostEntryResponse post_entry(Context& context, const v1::PostEntryRequest& request) {
  const bool is_payment = request.kind() == v1::ENTRY_KIND_PAYMENT;
  require(is_payment || request.kind() == v1::ENTRY_KIND_CORRECTION,
          "an entry is a payment or a correction");
  require(
      request.amount() != 0 && request.amount() >= -max_amount && request.amount() <= max_amount,
      "the amount is 0, or is out of range");
  require(!is_payment || request.period() == 0, "a payment is in no period");
  check_text("the reference", request.reference(), 1, 64);
  check_reason("the reason", request.reason(), is_payment ? 0 : 1);
  if (request.period() != 0) period_of(*context.schedule(), request.period());

  const Money owed = is_payment ? -request.amount() : request.amount();
  return context.store.write([&](Books& books) {
    Heading heading{.time = context.now(),
                    .kind = request.kind(),
                    .period = request.period(),
                    .reference = request.reference(),
                    .reason = request.reason()};
    if (!is_payment || !request.account().empty())
      heading.account = account_named(books, request.account()).name();
    v1::PostEntryResponse response;
    Rows earlier(books,
                 "SELECT id FROM entries WHERE kind = ? AND reference = ? AND reference != ''",
                 heading.kind, heading.reference);
    if (earlier.next()) {
      *response.mutable_entry() = entry_numbered(books, earlier.integer(0));
      response.set_repeat(true);
      if (is_same_entry(response.entry(), heading, owed)) return response;
      throw Refusal(Code::already_exists, "REFERENCE_REUSED",
                    "entry " + earlier.text(0) + " has this reference, and is not the same");
    }
    require_unclosed(books, heading.period);
    const std::int64_t id =
        post(books, heading,
             {{debtor_book(heading.account), owed}, {is_payment ? "cash" : "corrections", -owed}});
    *response.mutable_entry() = entry_numbered(books, id);
    return response;
  });
}

v1::ListEntriesResponse list_entries(Context& context, const v1::ListEntriesRequest& request) {
  apply_deadlines(context);
  return context.store.read([&](Books& books) {
    const std::string sql = "SELECT id FROM entries WHERE " +
                            in_period(books, "?1", request.period()) +
                            " AND id > ?2 ORDER BY id LIMIT ?3";
    Rows rows(books, sql.c_str(), request.period(), number_after(request.page_token()),
              page_size(request) + 1);
    v1::ListEntriesResponse response;
    response.set_next_page_token(take_page(rows, page_size(request), [&] {
      *response.add_entries() = entry_numbered(books, rows.integer(0));
    }));
    return response;
  });
}

v1::SearchCasesResponse search_cases(Context& context, const v1::SearchCasesRequest& request) {
  const std::string plate = request.plate().empty() ? "" : required_plate(request.plate());
  const std::string start = "SELECT id FROM cases WHERE " + filter("plate", 1, plate) + " AND " +
                            filter("account", 2, request.account()) +
                            (request.undecided() ? " AND state IN (1, 4)" : "") +
                            (request.unenrolled() ? " AND account = ''" : "");
  const int size = page_size(request, most_cases_in_a_page);
  return context.store.read([&](Books& books) {
    const std::string sql = start + " AND " + in_period(books, "?3", request.period()) +
                            " AND id > ?4 ORDER BY id LIMIT ?5";
    Rows rows(books, sql.c_str(), plate, account_spelling(books, request.account()),
              request.period(), number_after(request.page_token()), size + 1);
    v1::SearchCasesResponse response;
    response.set_next_page_token(take_page(rows, size, [&] {
      *response.add_cases() = case_numbered(books, rows.integer(0), Detail::summary);
    }));
    return response;
  });
}

v1::GetCaseResponse get_case(Context& context, const v1::GetCaseRequest& request) {
  v1::GetCaseResponse response;
  *response.mutable_toll_case() = context.store.read([&](Books& books) {
    return case_numbered(books, stored(request.case_id()), Detail::with_evidence);
  });
  return response;
}

v1::DecideCaseResponse decide_case(Context& context, const v1::DecideCaseRequest& request) {
  v1::DecideCaseResponse response;
  *response.mutable_toll_case() = context.store.write([&](Books& books) {
    record_decision(books, stored(request.case_id()), request.decision(), request.reason(),
                    context.now());
    return case_numbered(books, stored(request.case_id()), Detail::with_evidence);
  });
  return response;
}

}  // namespace pairgate::toll::backend
