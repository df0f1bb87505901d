// The operator's calls on a recovery.
#include "base/text.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/setback.hpp"

namespace pairgate::toll::backend {
namespace {

v1::Recovery summary_of(Snapshot db, const Schedule& schedule, Seconds now) {
  v1::Recovery summary = recovery_summary(db);
  for (std::uint32_t number = 1; summary.recovering() && number <= schedule.period_count();
       ++number) {
    if (now >= settlement_deadline(*schedule.find(number))) add_overdue(db, number, summary);
  }
  return summary;
}

}  // namespace

v1::GetRecoveryResponse get_recovery(Context& context, const v1::GetRecoveryRequest& request) {
  const auto schedule = context.schedule();
  v1::GetRecoveryResponse response;
  context.store.read([&](Snapshot db) {
    if (request.page_token().empty())
      *response.mutable_recovery() = summary_of(db, *schedule, context.clock());
    response.set_next_page_token(add_findings(db, page_of(request), response));
  });
  return response;
}

v1::BeginRecoveryResponse begin_recovery(Context& context,
                                         const v1::BeginRecoveryRequest& request) {
  check_reason("the reason", request.reason(), 0);
  check_time("the time of the copy", request.reached_time());
  const auto schedule = context.schedule();
  const Setback setback{Setback::Loss::unseen,
                        request.reason().empty() ? "an operator said that its books have gone back"
                                                 : printable(request.reason()),
                        request.reached_time() * 1000};
  const auto begin = [&](Transaction db) {
    take_setback(db, setback, context.clock());
    return summary_of(db, *schedule, context.clock());
  };
  v1::BeginRecoveryResponse response;
  *response.mutable_recovery() = context.store.write(everything, begin, Store::Use::long_write);
  context.hooks.reload_callers();
  return response;
}

void notice_setback(Context& context, std::uint64_t epoch, const std::string& proof) {
  if (context.store.read(epoch_of) != epoch) return;
  v1::BeginRecoveryRequest request;
  request.set_reason(proof);
  begin_recovery(context, request);
}

v1::EndRecoveryResponse end_recovery(Context& context, const v1::EndRecoveryRequest& /*request*/) {
  context.comparison.finish();
  const auto schedule = context.schedule();
  const Seconds now = context.now();
  v1::EndRecoveryResponse response;
  *response.mutable_recovery() = context.store.write(everything, [&](Transaction db) {
    v1::Recovery summary = summary_of(db, *schedule, now);
    if (!summary.recovering()) return summary;
    end_last_recovery(db, now);
    summary.set_recovering(false);
    summary.set_end_time(now);
    return summary;
  });
  return response;
}

}  // namespace pairgate::toll::backend
