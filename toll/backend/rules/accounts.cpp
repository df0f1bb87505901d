// The operator's calls on accounts and the ledger.
#include "toll_rules/billing.hpp"
#include "toll_rules/handlers.hpp"

namespace pairgate::toll::backend {
namespace {

bool is_same_entry(const v1::Entry& entry, const Heading& heading, Money owed) {
  const auto is_debt = [&](const v1::Posting& each) {
    return each.book() == book::of_debtor(heading.account) && each.amount() == owed;
  };
  return entry.account() == heading.account && entry.period() == heading.period &&
         entry.reason() == heading.reason &&
         std::any_of(entry.postings().begin(), entry.postings().end(), is_debt);
}

}  // namespace

v1::ListAccountsResponse list_accounts(Context& context, const v1::ListAccountsRequest& request) {
  check_text("the search", request.search(), 0, 200);
  apply_deadlines(context);
  return context.store.read(
      [&](Snapshot db) { return account_page(db, request, page_size(request)); });
}

v1::GetAccountResponse get_account(Context& context, const v1::GetAccountRequest& request) {
  apply_deadlines(context);
  v1::GetAccountResponse response;
  *response.mutable_statement() = context.store.read([&](Snapshot db) {
    return statement_of(db, request.account(), {0, request.period()}, page_size(request),
                        request.page_token());
  });
  return response;
}

v1::UpdateAccountResponse update_account(Context& context,
                                         const v1::UpdateAccountRequest& request) {
  check_account_terms(request.holder(), request.credit_limit());
  v1::UpdateAccountResponse response;
  context.store.write({on_account(request.account())}, [&](Transaction db) {
    v1::Account& account = *response.mutable_account();
    account = account_named(db, request.account());
    if (request.has_holder()) account.set_holder(request.holder());
    if (request.has_prepaid()) account.set_prepaid(request.prepaid());
    if (request.has_credit_limit()) account.set_credit_limit(request.credit_limit());
    save_account(db, account);
  });
  return response;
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
  const Scope scope{on_account(request.account()), {Subject::reference, request.reference()}};
  return context.store.write(scope, [&](Transaction db) {
    Heading heading{.time = context.now(),
                    .kind = request.kind(),
                    .period = request.period(),
                    .reference = request.reference(),
                    .reason = request.reason()};
    if (!is_payment || !request.account().empty())
      heading.account = account_named(db, request.account()).name();
    v1::PostEntryResponse response;
    if (const auto earlier = find_entry(db, heading.kind, heading.reference)) {
      *response.mutable_entry() = entry_numbered(db, *earlier);
      response.set_repeat(true);
      if (is_same_entry(response.entry(), heading, owed)) return response;
      throw Refusal(Code::already_exists, "REFERENCE_REUSED",
                    fmt::format("entry {} has this reference, and is not the same", *earlier));
    }
    require_unclosed(db, heading.period);
    const std::int64_t id = post(db, heading,
                                 {{book::of_debtor(heading.account), owed},
                                  {is_payment ? book::cash : book::corrections, -owed}});
    *response.mutable_entry() = entry_numbered(db, id);
    return response;
  });
}

v1::ListEntriesResponse list_entries(Context& context, const v1::ListEntriesRequest& request) {
  apply_deadlines(context);
  return context.store.read(
      [&](Snapshot db) { return entry_page(db, request.period(), page_of(request)); });
}

}  // namespace pairgate::toll::backend
