// The list of cases, and one case with its decision.

#include "base/hex.hpp"
#include "console/pages.hpp"
#include "protocol/hashes.hpp"

namespace pairgate::toll::console {
namespace {

constexpr std::size_t max_reason_bytes = 2000;

Markup state_badge(const v1::Case& toll_case) {
  Tone tone = Tone::plain;
  if (toll_case.state() == v1::CASE_STATE_OPEN) tone = Tone::busy;
  if (toll_case.state() == v1::CASE_STATE_CONTESTED) tone = Tone::warning;
  if (toll_case.state() == v1::CASE_STATE_UPHELD) tone = Tone::good;
  return badge(tone, words_of(toll_case.state()));
}

Markup owner_of(const v1::Case& toll_case) {
  return toll_case.account().empty() ? tag("span", "not enrolled", "soft")
                                     : account_link(toll_case.account());
}

const char* basis_of(const v1::Case& toll_case) {
  return toll_case.proven() ? "Proof" : "Suspicion";
}

std::string case_name(std::uint64_t id) { return "Case " + std::to_string(id); }

v1::Case case_of(const PageRequest& request) {
  v1::GetCaseRequest ask;
  ask.set_case_id(request.query.number("id", INT64_MAX));
  return request.server.call<v1::GetCaseResponse>(ask).toll_case();
}

// It changes with anything that a decision could rest on.
std::string version_of(const v1::Case& toll_case) {
  return to_hex(tagged_hash("console case", {view_of(toll_case.SerializeAsString())}));
}

Markup decision_form(const PageRequest& request, const v1::Case& toll_case,
                     const std::string& draft) {
  if (toll_case.state() == v1::CASE_STATE_VOIDED)
    return tag("p", "It rested on a reader's results that were voided, so it cannot be decided.");
  const auto button = [](const char* decision, const char* style, const std::string& text) {
    return element("button", {{"name", "decision"}, {"value", decision}, {"class", style}}, text);
  };
  const bool is_upheld = toll_case.state() == v1::CASE_STATE_UPHELD;
  Markup buttons;
  if (!is_upheld && !toll_case.evidence().empty())
    buttons +=
        button("upheld", "primary", "Uphold, with a fine of " + request.money(toll_case.fine()));
  if (toll_case.state() != v1::CASE_STATE_DISMISSED)
    buttons +=
        button("dismissed", "other", is_upheld ? "Dismiss, and reverse the fine" : "Dismiss");
  if (buttons.empty()) return tag("p", "With no evidence left, it stays dismissed.");
  return element("form", {{"method", "post"}, {"action", case_url(toll_case.id())}},
                 hidden("token", request.form_token) + hidden("version", version_of(toll_case)) +
                     element("label", {{"for", "reason"}}, "Reason, which the driver sees") +
                     element("textarea",
                             {{"id", "reason"},
                              {"name", "reason"},
                              {"rows", "3"},
                              {"required", ""},
                              {"maxlength", std::to_string(max_reason_bytes)}},
                             draft) +
                     tag("div", buttons, "actions"));
}

bool is_decided(const v1::Case& toll_case) {
  return toll_case.state() == v1::CASE_STATE_UPHELD ||
         toll_case.state() == v1::CASE_STATE_DISMISSED;
}

Markup next_case(const PageRequest& request, const v1::Case& toll_case) {
  v1::SearchCasesRequest ask;
  ask.set_undecided(true);
  ask.set_page_size(1);
  if (!is_decided(toll_case)) return link("/cases?show=undecided", "All undecided cases");
  const auto page = request.server.call<v1::SearchCasesResponse>(ask);
  if (page.cases().empty()) return link("/cases", "All cases");
  return link(case_url(page.cases(0).id()), "Next undecided case");
}

Page page_of(const PageRequest& request, const v1::Case& toll_case, const Markup& remark = {},
             const std::string& draft = {}) {
  const std::string name = case_name(toll_case.id());
  const Markup plate_link =
      link(url_of("/cases", {{"plate", toll_case.plate()}}), plate(toll_case.plate()));
  Markup content = heading(name + ": " + words_of(toll_case.kind()) + ' ' + state_badge(toll_case),
                           next_case(request, toll_case)) +
                   remark +
                   card({}, facts({{"Plate", plate_link},
                                   {"Account", owner_of(toll_case)},
                                   {"Basis", basis_of(toll_case)},
                                   {"Fine", request.money(toll_case.fine())},
                                   {"Period", request.period_name(toll_case.period())},
                                   {"Opened", request.when(toll_case.open_time())}}));
  if (!toll_case.objection().empty())
    content += card("The driver's objection", tag("blockquote", written(toll_case.objection())));
  content +=
      card("Evidence", evidence_of(request.whole_period(toll_case.period()).period(), toll_case));

  Markup past;
  if (toll_case.decide_time() != 0) {
    const std::string verb = is_decided(toll_case) ? words_of(toll_case.state()) : "Last decided";
    past = tag("p", verb + " on " + moment(toll_case.decide_time()) + ".");
    if (!toll_case.reason().empty()) past += tag("blockquote", written(toll_case.reason()));
  }
  return {name, content + card("Decision", past + decision_form(request, toll_case, draft))};
}

}  // namespace

Page cases_page(const PageRequest& request) {
  const Form& query = request.query;
  const std::string show = query.text("show");
  auto ask = request.paged<v1::SearchCasesRequest>();
  ask.set_period(request.chosen_period());
  ask.set_plate(query.text("plate"));
  ask.set_account(query.text("account"));
  ask.set_undecided(show == "undecided");
  ask.set_unenrolled(show == "unenrolled");
  const bool is_plate = ask.plate().empty() || plate_key(ask.plate());
  const auto page =
      is_plate ? request.server.call<v1::SearchCasesResponse>(ask) : v1::SearchCasesResponse();

  Table table({{"Case"}, {"State"}, {"Kind"}, {"Plate"}, {"Account"}, {"Opened"}, {"Fine", true}});
  for (const v1::Case& each : page.cases()) {
    table.add({tag("span", link(case_url(each.id()), case_name(each.id())), "whole"),
               state_badge(each), words_of(each.kind()) + below(basis_of(each)),
               plate(each.plate()), owner_of(each), moment(each.open_time()),
               request.money(each.fine())});
  }
  const std::string first = url_of("/cases", {{"show", show},
                                              {"period", unless_zero(ask.period())},
                                              {"plate", ask.plate()},
                                              {"account", ask.account()}});
  Markup none = empty_state("No case matches", link("/cases", "Show all cases"));
  if (first == "/cases") none = empty_state("No cases", "They open when readers catch a cheat.");
  if (!is_plate) none = empty_state("That is not a plate", "One has 1 to 16 letters and digits.");

  const auto kinds = std::to_array<std::pair<std::string, std::string>>(
      {{"", "All cases"}, {"undecided", "Undecided"}, {"unenrolled", "Not enrolled"}});
  const Markup fields =
      choice("Show", "show", show, kinds) + request.period_choice(ask.period(), true) +
      text_field("Plate", "plate", ask.plate()) + text_field("Account", "account", ask.account());
  return {"Cases", heading("Cases") + filters("/cases", fields, "Filter") +
                       card({}, table.or_else(none)) +
                       pager(first, ask.page_token(), page.next_page_token())};
}

Page case_page(const PageRequest& request) {
  const v1::Case toll_case = case_of(request);
  if (request.query.text("decided").empty() || !is_decided(toll_case))
    return page_of(request, toll_case);
  return page_of(request, toll_case,
                 banner(Tone::good, toll_case.state() == v1::CASE_STATE_UPHELD
                                        ? "The case is upheld, and its fine is posted."
                                        : "The case is dismissed, and has no fine."));
}

std::optional<Page> decide(const PageRequest& request) {
  const Form& form = request.body;
  const v1::Case toll_case = case_of(request);
  const std::string decision = form.text("decision");
  if (decision != "upheld" && decision != "dismissed")
    throw BadRequest("A case can be upheld or dismissed.");
  v1::DecideCaseRequest ask;
  ask.set_case_id(toll_case.id());
  ask.set_decision(decision == "upheld" ? v1::CASE_STATE_UPHELD : v1::CASE_STATE_DISMISSED);
  ask.set_reason(form.text("reason"));

  const auto refuse = [&](int status, const std::string& cause) {
    Page page = page_of(request, toll_case, banner(Tone::bad, "Nothing was decided: " + cause),
                        ask.reason());
    page.status = status;
    return page;
  };
  if (ask.reason().empty()) return refuse(400, "give a reason.");
  if (ask.reason().size() > max_reason_bytes)
    return refuse(400, "the reason is longer than 2,000 bytes.");
  // As after a double click.
  if (toll_case.state() == ask.decision() && toll_case.reason() == ask.reason())
    return std::nullopt;
  if (form.text("version") != version_of(toll_case))
    return refuse(409, "the case changed while you were reading it. Look at it again.");
  try {
    request.server.call<v1::DecideCaseResponse>(ask);
  } catch (const ServiceError& error) {
    if (error.code() == ServiceError::Code::invalid_argument) return refuse(400, cause_of(error));
    if (error.code() == ServiceError::Code::failed_precondition)
      return refuse(409, cause_of(error));
    throw;
  }
  return std::nullopt;
}

}  // namespace pairgate::toll::console
