#include "toll_api/rpc_table.hpp"

#include "base/files.hpp"
#include "protocol/tariff.hpp"
#include "service/auditing.hpp"
#include "service/messages.hpp"
#include "service/simple_job.hpp"
#include "sql/driver.hpp"
#include "toll_rules/fields.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::Message;
using telemetry::AuditEvent;

constexpr std::size_t max_request_bytes = 4 << 20;
constexpr std::chrono::milliseconds outage_hint{250};

// Decoding would take a hundred times the memory.
void check_counts(std::string_view bytes, const Descriptor& type) {
  constexpr std::size_t room_for_other_fields = 4096;
  require(type.FindFieldByName("tariff") == nullptr ||
              bytes.size() <= max_tariff_bytes + room_for_other_fields,
          "a tariff has at most 1 MiB, encoded");
  for (int i = 0; i < type.field_count(); ++i) {
    if (!type.field(i)->is_repeated() ||
        !service::field_count_exceeds(bytes, type.field(i)->number(), max_request_items))
      continue;
    throw Refusal(Code::invalid_argument, "TOO_MANY_ITEMS",
                  "a request has at most 4,096 " + std::string(type.field(i)->name()));
  }
}

// Only an operator is told the cause, which may name files.
Refusal outage(const char* reason, const std::string& what, const std::exception& cause,
               bool tells_cause) {
  return {Code::unavailable,
          reason,
          what + (tells_cause ? std::string(": ") + cause.what() : "; try again later"),
          {{"cause", cause.what()}},
          tells_cause ? std::chrono::milliseconds() : outage_hint};
}

// An operator waits out only what passes by itself.
Refusal storage_outage(const sql::Error& error, bool is_operator) {
  using enum sql::Error::Kind;
  if (error.kind() == bad_text) return Refusal::invalid_field(error.what());
  Refusal refusal = outage("STORAGE_FAILED",
                           error.kind() == in_doubt
                               ? "the database's answer was lost, so the change may have been made"
                               : "the toll's database failed",
                           error, is_operator);
  if (error.kind() != in_doubt && error.kind() != unreachable) return refusal;
  return {refusal.code(), refusal.reason(), refusal.what(), refusal.metadata(), outage_hint};
}

// What a worker knows of a request.
struct Call {
  const service::Method& row;
  SecretText bytes;
  callers::Claim claim;
  std::optional<AuditEvent> event;  // if the row is audited
};

// Again on the worker, since the caller may have been removed while the request waited.
void authorize(const Call& call, const Message& /*request*/) {
  if (call.row.operation != service::anyone)
    callers::require(*call.claim.known_caller(), call.row.operation);
}

void authorize(const Call& call, const v1::UploadRequest& request) {
  const auto reader = call.claim.known_caller();
  if (callers::allows(*reader, call.row.operation, request.reader())) return;
  throw Refusal(Code::permission_denied, "NOT_GRANTED",
                "this credential uploads only as the reader \"" + reader->name + '"');
}

// A receipt is of no use without the key that it admits.
void authorize(const Call& call, const v1::ReadmitRequest& request) {
  const auto& proof = call.claim.proof;
  if (proof && std::ranges::equal(proof->digest, view_of(request.admission().api_key_digest())))
    return;
  throw Refusal(Code::permission_denied, "NOT_ADMITTED", "the receipt is for another API key");
}

void describe(const Message& request, AuditEvent& event) {
  event.detail = request.Utf8DebugString();
  std::ranges::replace(event.detail, '\n', ' ');
}

void describe(const v1::ImportVehiclesRequest& request, AuditEvent& event) {
  event.items = request.rows_size();
}

std::string respond(const Call& call, const std::function<std::string()>& handle) {
  const bool is_operator = call.row.operation == operate;
  try {
    return handle();
  } catch (const sql::Error& error) {
    throw storage_outage(error, is_operator);
  } catch (const ServiceError& error) {
    throw outage("SIGNER_UNAVAILABLE", "pairgated failed", error, is_operator);
  }
}

template <class Request>
struct WipedRequest {
  ~WipedRequest() {
    if constexpr (requires { fields.unit_key(); })
      wipe(fields.mutable_unit_key()->data(), fields.unit_key().size());
  }

  Request fields;
};

// Makes a row's handler of one of the rules' functions.
class Adapter {
 public:
  Adapter(Context& context, telemetry::AuditLog& audit) : context_(context), audit_(audit) {}

  template <class Request, class Response>
  service::Method::MakeJob operator()(Response (*rule)(Context&, const Request&)) const {
    return job_maker(*Request::descriptor(), [*this, rule](Call call) {
      WipedRequest<Request> request;
      service::decode(view(call.bytes), request.fields);
      authorize(call, request.fields);
      if (call.event) describe(request.fields, *call.event);
      return run(call, [&] { return rule(context_, request.fields).SerializeAsString(); });
    });
  }

 private:
  static service::Method::MakeJob job_maker(const Descriptor& type,
                                            std::function<std::string(Call)> work) {
    return [&type, work = std::move(work)](const service::Request& request) {
      check_counts(request.bytes, type);
      Call call{request.method, {request.bytes.begin(), request.bytes.end()}, request.claim, {}};
      if (request.method.audit == service::Audit::each_change) call.event = request.audit_event();
      return service::simple_job(
          request, [work, call = std::move(call)]() mutable { return work(std::move(call)); });
    };
  }

  std::string run(const Call& call, const std::function<std::string()>& rule) const {
    const auto handle = [&] {
      try {
        return rule();
      } catch (const sql::Error& error) {
        context_.scrubber.consider(error);
        // Trying again would not help a driver.
        if (error.kind() == sql::Error::Kind::corrupt && call.row.operation == service::anyone)
          context_.scrubber.require_sound();
        throw;
      }
    };
    if (!call.event) return respond(call, handle);
    return service::audited_change(audit_, *call.event, [&](AuditEvent& outcome) {
      outcome.detail.clear();  // the first record has it
      return respond(call, handle);
    });
  }

  Context& context_;
  telemetry::AuditLog& audit_;
};

}  // namespace

service::RpcTable rpc_table(Context& context, telemetry::AuditLog& audit) {
  using enum service::Queue;
  using enum service::Audit;
  using enum service::Secrecy;
  using service::anyone;
  const Adapter on(context, audit);

  // clang-format off
  service::RpcTable table{{PAIRGATE_PROTO_FILES}, max_request_bytes, {
    {"pairgate.toll.v1.OperatorService", {
      {"GetStatus",       operate,   admin, unaudited,   wiped, on(get_status)},
      {"AnnouncePeriod",  operate,   admin, each_change, wiped, on(announce_period)},
      {"LowerTariff",     operate,   admin, each_change, wiped, on(lower_tariff)},
      {"ListPeriods",     operate,   admin, unaudited,   wiped, on(list_periods)},
      {"GetPeriod",       operate,   admin, unaudited,   wiped, on(get_period)},
      {"ClosePeriod",     operate,   admin, each_change, wiped, on(close_period)},
      {"ImportVehicles",  operate,   admin, each_change, wiped, on(import_vehicles)},
      {"ListVehicles",    operate,   admin, unaudited,   wiped, on(list_vehicles)},
      {"EndVehicle",      operate,   admin, each_change, wiped, on(end_vehicle)},
      {"GetLoss",         operate,   admin, unaudited,   wiped, on(get_loss)},
      {"ListAccounts",    operate,   admin, unaudited,   wiped, on(list_accounts)},
      {"GetAccount",      operate,   admin, unaudited,   wiped, on(get_account)},
      {"UpdateAccount",   operate,   admin, each_change, wiped, on(update_account)},
      {"PostEntry",       operate,   admin, each_change, wiped, on(post_entry)},
      {"ListEntries",     operate,   admin, unaudited,   wiped, on(list_entries)},
      {"SearchCases",     operate,   admin, unaudited,   wiped, on(search_cases)},
      {"GetCase",         operate,   admin, unaudited,   wiped, on(get_case)},
      {"DecideCase",      operate,   admin, each_change, wiped, on(decide_case)},
      {"PutCaller",       operate,   admin, each_change, wiped, on(put_caller)},
      {"DeleteCaller",    operate,   admin, each_change, wiped, on(delete_caller)},
      {"ConfirmOperators", operate,  admin, each_change, wiped, on(confirm_operators)},
      {"ListCallers",     operate,   admin, unaudited,   wiped, on(list_callers)},
      {"ReleaseReader",   operate,   admin, each_change, wiped, on(release_reader)},
      {"VoidResults",     operate,   admin, each_change, wiped, on(void_results)},
      {"GetRecovery",     operate,   admin, unaudited,   wiped, on(get_recovery)},
      {"BeginRecovery",   operate,   admin, each_change, wiped, on(begin_recovery)},
      {"EndRecovery",     operate,   admin, each_change, wiped, on(end_recovery)}}},
    // A driver is no caller: the handlers check the unit's key, or the enrolment code.
    {"pairgate.toll.v1.PaymentService", {
      {"ReturnTokens",    anyone,    bulk,  unaudited,   wiped, on(return_tokens), "payment"},
      {"Settle",          anyone,    bulk,  unaudited,   wiped, on(settle), "payment"},
      {"SurrenderTokens", anyone,    bulk,  unaudited,   wiped, on(surrender_tokens), "payment"},
      {"GetStatement",    anyone,    bulk,  unaudited,   wiped, on(get_statement), "payment"},
      {"ListCases",       anyone,    bulk,  unaudited,   wiped, on(list_cases), "payment"},
      {"ContestCase",     anyone,    bulk,  unaudited,   wiped, on(contest_case), "payment"}}},
    {"pairgate.toll.v1.RegistrationService", {
      {"Enrol",           anyone,    bulk,  unaudited,   wiped, on(enrol), "registration"},
      {"GetUnit",         anyone,    bulk,  unaudited,   wiped, on(get_unit), "registration"},
      {"IssueTokens",     anyone,    bulk,  unaudited,   wiped, on(issue_tokens), "registration"},
      {"ListIssuances",   anyone,    bulk,  unaudited,   wiped, on(list_issuances), "registration"},
      {"PresentReceipts", anyone,    bulk,  unaudited,   wiped, on(present_receipts), "registration"}}},
    {"pairgate.toll.v1.ScheduleService", {
      {"GetSchedule",     anyone,    bulk,  unaudited,   wiped, on(get_schedule)},
      {"RestoreSchedule", anyone,    bulk,  unaudited,   wiped, on(restore_schedule)}}},
    // Readers have a queue of their own, so that no crowd of drivers delays a verdict.
    {"pairgate.toll.v1.VerifyService", {
      {"Upload",          upload_as, quick, unaudited,   plain, on(upload), "verify"},
      {"Readmit",         anyone,    bulk,  unaudited,   wiped, on(readmit), "verify"}}}}};
  // clang-format on

  // The only records that the toll holds in memory are its callers.
  for (service::Service& each : table.services) {
    for (service::Method& row : each.methods) row.uses_records = row.operation != anyone;
  }
  return table;
}

}  // namespace pairgate::toll::backend
