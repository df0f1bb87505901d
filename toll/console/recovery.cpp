// The report on the last recovery.

#include "console/pages.hpp"

namespace pairgate::toll::console {
namespace {

Markup recovery_facts(const PageRequest& request, const v1::Recovery& recovery) {
  Markup totals;
  for (const v1::FindingTotal& each : recovery.totals())
    totals += tag("div", words_of(each.kind()) + ": " + with_commas(each.findings()));
  const Markup overdue =
      with_commas(recovery.overdue_bills()) + ", for " + request.money(recovery.overdue_amount());
  return facts(
      {{"Cause", written(recovery.cause())},
       {"Began", request.when(recovery.begin_time())},
       {"Ended", recovery.recovering() ? Markup("Not yet") : request.when(recovery.end_time())},
       {"The books had reached",
        recovery.reached_time() == 0 ? Markup("Unknown") : moment(recovery.reached_time())},
       {"Bills that its end charges in full", recovery.recovering() ? overdue : Markup("None")},
       {"Lines", recovery.totals().empty() ? Markup("None") : totals}});
}

Markup recovery_advice() {
  return banner(Tone::warning,
                "Units and readers bring back what they hold by themselves. Only an operator can "
                "enter payments, corrections, imports, accounts' terms, decisions, sales and "
                "losses again. Then run " +
                    command("recovery end") + ".");
}

}  // namespace

Page recovery_page(const PageRequest& request) {
  const auto page =
      request.server.call<v1::GetRecoveryResponse>(request.paged<v1::GetRecoveryRequest>());
  const v1::Recovery& recovery = page.recovery();
  Markup content = heading("Recovery");
  if (page.has_recovery() && recovery.begin_time() == 0) {
    return {"Recovery",
            content + card({}, empty_state("The toll has had no recovery",
                                           "One begins when its books go back in time."))};
  }
  if (recovery.recovering()) content += recovery_advice();
  if (page.has_recovery()) content += card({}, recovery_facts(request, recovery));
  Table table({{"Kind"}, {"Subject"}, {"Period"}, {"Count", true}, {"Detail"}});
  for (const v1::Finding& each : page.findings()) {
    table.add({words_of(each.kind()), written(each.subject()),
               each.period() == 0 ? "" : request.period_name(each.period()),
               each.count() == 0 ? "" : with_commas(each.count()), written(each.detail())});
  }
  content +=
      card({}, table.or_else(empty_state("Nothing to report", "Nothing has come back yet.")));
  return {"Recovery",
          content + pager("/recovery", request.query.text("page"), page.next_page_token())};
}

}  // namespace pairgate::toll::console
