#include <fmt/ranges.h>

#include <algorithm>

#include "pairgate/v1/callers.pb.h"
#include "service/simple_job.hpp"
#include "services/administration.hpp"
#include "services/fields.hpp"

namespace pairgate::services {
namespace {

using Kind = callers::Credential::Kind;
using service::Request;
using telemetry::AuditEvent;

constexpr std::size_t max_pem_bytes = 16 << 10;

void write(const callers::Credential& credential, v1::Credential& out) {
  out.set_id(callers::credential_id(credential.digest));
  out.set_kind(static_cast<v1::CredentialKind>(credential.kind));
  out.mutable_create_time()->set_seconds(credential.create_time);
  if (credential.expire_time != 0) out.mutable_expire_time()->set_seconds(credential.expire_time);
  out.set_held(credential.is_held);
}

void write(const callers::Caller& caller, v1::Caller& out) {
  out.set_name(caller.name);
  out.set_corrupt(!caller.is_sound());
  if (out.corrupt()) return;
  out.set_grants_in_doubt(caller.grants_in_doubt);
  for (const callers::Grant& grant : caller.grants) {
    v1::Grant& entry = *out.add_grants();
    entry.mutable_operations()->Add(grant.operations.begin(), grant.operations.end());
    entry.mutable_keys()->Add(grant.keys.begin(), grant.keys.end());
    entry.mutable_identities()->Add(grant.identities.begin(), grant.identities.end());
  }
  out.set_rate_limit(caller.rate_limit);
  out.set_token_quota(caller.token_quota);
  for (const callers::Credential& each : caller.credentials) write(each, *out.add_credentials());
  out.mutable_create_time()->set_seconds(caller.create_time);
}

template <class Response>
std::string response_with(const callers::Caller& caller) {
  Response response;
  write(caller, *response.mutable_caller());
  return response.SerializeAsString();
}

std::vector<callers::Grant> grants_of(const google::protobuf::RepeatedPtrField<v1::Grant>& fields) {
  std::vector<callers::Grant> grants;
  for (const v1::Grant& grant : fields) {
    grants.push_back({{grant.operations().begin(), grant.operations().end()},
                      {grant.keys().begin(), grant.keys().end()},
                      {grant.identities().begin(), grant.identities().end()}});
  }
  return grants;
}

// As the command line takes them: "sign,verify:toll/* keys.read:* rate=100".
std::string described(const callers::Caller& caller) {
  std::string text;
  for (const callers::Grant& grant : caller.grants) {
    text += fmt::format("{}{}{}{}{} ", fmt::join(grant.operations, ","),
                        grant.keys.empty() ? "" : ":", fmt::join(grant.keys, ","),
                        grant.identities.empty() ? "" : ":", fmt::join(grant.identities, ","));
  }
  if (caller.token_quota != 0) text += "quota=" + std::to_string(caller.token_quota) + ' ';
  return text + "rate=" + std::to_string(caller.rate_limit);
}

// `apply` takes the resources, the request's fields and the event.
template <class Fields, auto apply>
JobPtr change(const Request& request, const Resources& resources) {
  const auto fields = admin_request<Fields>(request);
  AuditEvent event = request.audit_event();
  event.subject = fields->name();
  return change_job(request, resources, event, [&resources, fields](AuditEvent& outcome) {
    return apply(resources, *fields, outcome);
  });
}

std::string create(const Resources& resources, const v1::CreateCallerRequest& fields,
                   AuditEvent& event) {
  const auto caller = resources.callers.create(fields.name(), grants_of(fields.grants()),
                                               fields.rate_limit(), fields.token_quota());
  event.detail = described(*caller);
  return response_with<v1::CreateCallerResponse>(*caller);
}

std::string update(const Resources& resources, const v1::UpdateCallerRequest& fields,
                   AuditEvent& event) {
  const auto caller = resources.callers.update(
      fields.name(),
      fields.has_grants() ? std::optional(grants_of(fields.grants().grants())) : std::nullopt,
      fields.has_rate_limit() ? std::optional(fields.rate_limit()) : std::nullopt,
      fields.has_token_quota() ? std::optional(fields.token_quota()) : std::nullopt);
  event.detail = described(*caller);
  return response_with<v1::UpdateCallerResponse>(*caller);
}

std::string remove(const Resources& resources, const v1::DeleteCallerRequest& fields,
                   AuditEvent& /*event*/) {
  resources.callers.remove(fields.name());
  return v1::DeleteCallerResponse().SerializeAsString();
}

callers::Credential api_key_of(const std::string& digest) {
  callers::Credential credential;
  if (digest.size() != credential.digest.size())
    throw Refusal::invalid_field("give 32 bytes of api_key_sha256, a certificate or a public_key");
  std::copy(digest.begin(), digest.end(), credential.digest.begin());
  return credential;
}

callers::Credential certificate_of(const Resources& resources,
                                   const v1::AddCredentialRequest& fields, std::string& issued) {
  if (!resources.certificates) {
    throw Refusal(Refusal::Code::failed_precondition, "NO_AUTHORITY",
                  "a server that runs with --insecure takes no certificates");
  }
  if (fields.certificate().size() + fields.public_key().size() > max_pem_bytes)
    throw Refusal::invalid_field("a certificate or public key has at most 16 KiB");
  if (fields.has_certificate()) {
    const auto own = resources.certificates->check_client(fields.certificate());
    return {.kind = Kind::certificate, .digest = own.fingerprint, .expire_time = own.expire_time};
  }
  const auto made = resources.certificates->certify(resources.callers.get(fields.name())->name,
                                                    fields.public_key());
  issued = made.pem;
  return {Kind::certificate, made.fingerprint, made.public_key_digest, 0, made.expire_time};
}

std::string add(const Resources& resources, const v1::AddCredentialRequest& fields,
                AuditEvent& event) {
  v1::AddCredentialResponse response;
  const callers::Credential credential =
      fields.has_certificate() || fields.has_public_key()
          ? certificate_of(resources, fields, *response.mutable_certificate())
          : api_key_of(fields.api_key_sha256());
  write(resources.callers.add_credential(fields.name(), credential),
        *response.mutable_credential());
  event.detail = response.credential().id();
  const auto caller = resources.callers.get(fields.name());
  response.set_grants_in_doubt(caller->grants_in_doubt);
  if (caller->grants_in_doubt) event.detail += ", with unconfirmed grants: " + described(*caller);
  return response.SerializeAsString();
}

std::string revoke(const Resources& resources, const v1::RevokeCredentialRequest& fields,
                   AuditEvent& event) {
  const auto caller = resources.callers.revoke_credential(fields.name(), fields.credential_id());
  // Only now that it has proved to be an id: an API key given by mistake must not be logged.
  event.detail = fields.credential_id();
  return response_with<v1::RevokeCredentialResponse>(*caller);
}

}  // namespace

JobPtr get_caller(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::GetCallerRequest>(request);
  return service::simple_job(request, [&resources, fields] {
    return response_with<v1::GetCallerResponse>(*resources.callers.get(fields->name()));
  });
}

JobPtr list_callers(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::ListCallersRequest>(request);
  return service::simple_job(request, [&resources, fields] {
    const std::size_t size = page_size_of(fields->page_size());
    v1::ListCallersResponse page;
    std::size_t bytes = 0;
    for (const auto& caller : resources.callers.list(fields->page_token(), size + 1)) {
      if (static_cast<std::size_t>(page.callers_size()) == size || bytes >= full_page_bytes) {
        page.set_next_page_token(page.callers().rbegin()->name());
        break;
      }
      write(*caller, *page.add_callers());
      bytes += page.callers().rbegin()->ByteSizeLong();
    }
    return page.SerializeAsString();
  });
}

JobPtr create_caller(const Request& request, const Resources& resources) {
  return change<v1::CreateCallerRequest, create>(request, resources);
}

JobPtr update_caller(const Request& request, const Resources& resources) {
  return change<v1::UpdateCallerRequest, update>(request, resources);
}

JobPtr delete_caller(const Request& request, const Resources& resources) {
  return change<v1::DeleteCallerRequest, remove>(request, resources);
}

JobPtr add_credential(const Request& request, const Resources& resources) {
  return change<v1::AddCredentialRequest, add>(request, resources);
}

JobPtr revoke_credential(const Request& request, const Resources& resources) {
  return change<v1::RevokeCredentialRequest, revoke>(request, resources);
}

JobPtr confirm_callers(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::ConfirmCallersRequest>(request);
  if (fields->all() != fields->names().empty())
    throw Refusal::invalid_field("give either the callers' names, or all");
  AuditEvent event = request.audit_event();
  event.subject = fields->all() ? "*" : fields->names(0);
  return change_job(request, resources, event, [&resources, fields](AuditEvent& outcome) {
    const std::vector<std::string> names(fields->names().begin(), fields->names().end());
    const std::size_t count =
        fields->all() ? resources.callers.confirm_all() : resources.callers.confirm(names);
    resources.ledger.answer_setbacks();
    outcome.detail = fmt::to_string(fmt::join(names, " "));
    outcome.items = count;
    v1::ConfirmCallersResponse response;
    response.set_confirmed(static_cast<std::uint32_t>(count));
    return response.SerializeAsString();
  });
}

}  // namespace pairgate::services
