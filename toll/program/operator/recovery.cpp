// `recovery`.
#include <fmt/format.h>

#include <istream>
#include <set>

#include "base/files.hpp"
#include "cmdline/input/text_input.hpp"
#include "program/operator/session.hpp"
#include "toll_api/lost_changes.hpp"

namespace pairgate::toll::operating {
namespace {

// Another file would give no findings, which reads as nothing lost.
class AuditLogText : public std::streambuf {
 public:
  AuditLogText(const std::string& file, const std::string& encoding) try
      : source_(file), input_(source_, encoding) {
    const std::size_t end = input_.find('\n', 0);
    if (input_.peek(0) && input_.window().substr(0, end).find("\"outcome\"") == std::string::npos)
      throw cmdline::FileError("it is not an audit log, whose lines are JSON with an \"outcome\"");
  } catch (const cmdline::FileError& error) {
    throw std::invalid_argument(pairgate::quoted(file) + ": " + error.what());
  }

 private:
  int_type underflow() override {
    if (!input_.peek(0)) return traits_type::eof();
    piece_ = input_.window();
    input_.consume(piece_.size());
    setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
    return traits_type::to_int_type(piece_.front());
  }

  cmdline::FileSource source_;
  cmdline::TextInput input_;
  std::string piece_;
};

std::uint64_t findings_of(const v1::Recovery& recovery, v1::FindingKind kind) {
  for (const v1::FindingTotal& total : recovery.totals()) {
    if (total.kind() == kind) return total.findings();
  }
  return 0;
}

Row summary_row(const Session& session, const v1::Recovery& recovery) {
  Row row = Row().set("type", "recovery").append(session.row(recovery));
  row.remove("reached_milliseconds").remove("noticed_milliseconds");
  if (!session.json) row.remove("type");
  if (!recovery.recovering()) row.remove("overdue_bills").remove("overdue_amount");
  return row;
}

void say_what_is_lost(const v1::Recovery& recovery, bool has_other_log) {
  const std::string since = recovery.reached_time() == 0
                                ? "the copy of the books was made"
                                : Cell::time(recovery.reached_time()).shown;
  say("If the books went back, only you can enter again what operators did since " + since +
      ": payments, corrections, imports, accounts' terms, decisions, sales and losses.");
  say(has_other_log ? "The lines of the kind for_operator give what the audit logs know of that."
                    : "The lines of the kind for_operator give what this server's audit log knows "
                      "of that. For the old folder's log, add --audit-log FILE.");
}

std::string what_an_end_does(const Session& session, const v1::Recovery& recovery) {
  std::string text =
      fmt::format("Bills that are past their deadline, and so owe for every token: {}",
                  with_commas(recovery.overdue_bills()));
  if (recovery.overdue_bills() != 0) text += ", for " + session.money(recovery.overdue_amount());
  return text + fmt::format(". Vehicles not heard from: {}. Readers not heard from: {}",
                            with_commas(findings_of(recovery, v1::FINDING_KIND_UNHEARD_VEHICLE)),
                            with_commas(findings_of(recovery, v1::FINDING_KIND_UNHEARD_READER)));
}

}  // namespace

ExitStatus show_recovery(const GlobalOptions& global, const Options& options) {
  std::optional<AuditLogText> other_log;
  if (!options.file.empty()) other_log.emplace(options.file, global.encoding);
  const Session session(global);
  v1::Recovery recovery;
  std::set<std::string> changes;
  Table table(session.json, {"kind", "subject", "period", "count", "detail"});
  const auto add = [&](const v1::Finding& finding) {
    if (finding.kind() == v1::FINDING_KIND_FOR_OPERATOR && finding.period() == 0 &&
        !changes.insert(finding.subject()).second)
      return;
    Row row = Row().set("type", "finding").append(session.row(finding));
    if (finding.count() == 0) row.set("count", Cell());
    table.add(row);
  };
  session.for_each_page<v1::GetRecoveryResponse>(v1::GetRecoveryRequest(), [&](const auto& page) {
    if (page.has_recovery()) {
      recovery = page.recovery();
      session.show(summary_row(session, recovery));
      if (!session.json && recovery.begin_time() != 0)
        say_what_is_lost(recovery, other_log.has_value());
    }
    for (const v1::Finding& finding : page.findings()) add(finding);
  });
  if (other_log) {
    std::istream lines(&*other_log);
    lines.exceptions(std::ios::badbit);
    for (const v1::Finding& finding : backend::lost_changes(lines, recovery.reached_milliseconds(),
                                                            recovery.noticed_milliseconds()))
      add(finding);
  }
  table.finish(recovery.begin_time() == 0 ? "the toll has had no recovery" : "nothing to report");
  return ExitStatus::success;
}

ExitStatus begin_recovery(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::BeginRecoveryRequest request;
  request.set_reason(options.reason);
  request.set_reached_time(options.start);
  return session.report(
      summary_row(session, session.call<v1::BeginRecoveryResponse>(request).recovery()),
      "the toll is recovering until `pairgate-toll recovery end`, and other operators' credentials "
      "are held until `pairgate-toll operators confirm`");
}

ExitStatus end_recovery(const GlobalOptions& global, const Options& options) {
  const Session session(global);
  v1::GetRecoveryRequest look;
  look.set_page_size(1);
  const v1::Recovery before = session.call<v1::GetRecoveryResponse>(look).recovery();
  if (!before.recovering())
    return session.report(summary_row(session, before), "the toll is not recovering");
  if (!options.yes) {
    throw std::invalid_argument(
        "ending the recovery lets the toll charge missed deadlines and close periods again. " +
        what_an_end_does(session, before) + ". Add --yes to confirm it");
  }
  const v1::Recovery after =
      session.call<v1::EndRecoveryResponse>(v1::EndRecoveryRequest()).recovery();
  return session.report(summary_row(session, after)
                            .append(session.row(after).only({"overdue_bills", "overdue_amount"})),
                        "the recovery has ended. " + what_an_end_does(session, after));
}

}  // namespace pairgate::toll::operating
