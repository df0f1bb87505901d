#include "toll_api/services.hpp"

#include <google/protobuf/message.h>

#include "base/files.hpp"
#include "protocol/link.hpp"
#include "protocol/tariff.hpp"
#include "service/auditing.hpp"
#include "service/messages.hpp"
#include "service/simple_job.hpp"
#include "sql/driver.hpp"
#include "toll_api/routes.hpp"
#include "toll_rules/fields.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::Message;
using service::Lane;

constexpr std::chrono::milliseconds outage_hint{250};

struct Access {
  std::string_view role;  // of the processes that offer it, or empty for all
  std::string_view operation;
  Lane lane;
};

// Readers have a lane of their own, so that no crowd of drivers delays a verdict.
Access access_to(const std::string& service) {
  if (service == "OperatorService") return {"", operate, Lane::admin};
  if (service == "VerifyService") return {"verify", upload_as, Lane::quick};
  if (service == "RegistrationService") return {"registration", service::anyone, Lane::bulk};
  return {service == "PaymentService" ? "payment" : "", service::anyone, Lane::bulk};
}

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
                  "a request has at most 4,096 " + type.field(i)->name());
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

std::string handle(Context& context, const Route& route, const Message& request, bool is_operator) {
  try {
    return route.handle(context, request);
  } catch (const sql::Error& error) {
    throw storage_outage(error, is_operator);
  } catch (const ServiceError& error) {
    throw outage("SIGNER_UNAVAILABLE", "pairgated failed", error, is_operator);
  }
}

// A change is on record before it is made.
std::string handle_audited(Context& context, const Route& route, const Message& request,
                           telemetry::AuditLog& audit, telemetry::AuditEvent event) {
  if (const auto* rows = request.GetDescriptor()->FindFieldByName("rows")) {
    event.items = request.GetReflection()->FieldSize(request, rows);
  } else {
    event.detail = request.Utf8DebugString();
    std::replace(event.detail.begin(), event.detail.end(), '\n', ' ');
  }
  event.outcome = "started";
  audit.record({&event, 1}, telemetry::AuditLog::Durability::synced);
  event.detail.clear();
  std::string response;
  std::exception_ptr error;
  try {
    response = handle(context, route, request, true);
  } catch (...) {
    error = std::current_exception();
  }
  service::record_use(audit, event, error);
  return response;
}

void require_own_name(const callers::Caller& reader, const Message& upload) {
  const auto* field = upload.GetDescriptor()->FindFieldByName("reader");
  if (callers::allows(reader, upload_as, upload.GetReflection()->GetString(upload, field))) return;
  throw Refusal(Code::permission_denied, "NOT_GRANTED",
                "this credential uploads only as the reader \"" + reader.name + '"');
}

struct WipeUnitKey {
  void operator()(Message* request) const {
    if (const auto* field = request->GetDescriptor()->FindFieldByName("unit_key")) {
      std::string unused;
      const std::string& key =
          request->GetReflection()->GetStringReference(*request, field, &unused);
      if (!key.empty()) wipe(const_cast<char*>(key.data()), key.size());
    }
    delete request;
  }
};

service::Method method_for(Context& context, telemetry::AuditLog& audit, const Route& route,
                           const Access& access) {
  const Descriptor& type = *route.prototype->GetDescriptor();
  const std::string name = method_of(type);
  const bool is_operator = access.operation == operate;
  const bool is_audited = is_operator && !name.starts_with("Get") && !name.starts_with("List") &&
                          !name.starts_with("Search");
  const auto make_job = [=, &context, &audit, &type](const service::Request& call) {
    check_counts(call.bytes, type);
    return service::simple_job(
        call, access.lane,
        [=, &context, &audit, bytes = SecretText(call.bytes.begin(), call.bytes.end()),
         claim = call.claim, event = call.audit_event()] {
          const std::unique_ptr<Message, WipeUnitKey> request(route.prototype->New());
          service::decode(view(bytes), *request);
          // Again, since the caller may have been removed while this waited.
          if (is_operator) callers::require(*claim.known_caller(), operate);
          if (access.operation == upload_as) require_own_name(*claim.known_caller(), *request);
          return is_audited ? handle_audited(context, route, *request, audit, event)
                            : handle(context, route, *request, is_operator);
        });
  };
  return {.name = name,
          .operation = access.operation,
          .make_job = make_job,
          .holds_secret = access.operation != upload_as,
          .uses_records = access.operation != service::anyone};
}

}  // namespace

std::vector<service::Service> services_of(Context& context, telemetry::AuditLog& audit,
                                          const std::set<std::string>& roles) {
  std::map<std::string, service::Service> by_name;
  for (const Route& route : all_routes()) {
    const auto& service = *route.prototype->GetDescriptor()->file()->service(0);
    const Access access = access_to(service.name());
    if (!access.role.empty() && !roles.contains(std::string(access.role))) continue;
    by_name[service.name()].name = service.full_name();
    by_name[service.name()].methods.push_back(method_for(context, audit, route, access));
  }
  std::vector<service::Service> services;
  services.reserve(by_name.size());
  for (auto& [name, service] : by_name) services.push_back(std::move(service));
  return services;
}

}  // namespace pairgate::toll::backend
