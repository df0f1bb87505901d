#include <string>

#include "base/wipe.hpp"
#include "pairgate/v1/keys.pb.h"
#include "service/simple_job.hpp"
#include "services/administration.hpp"
#include "services/fields.hpp"
#include "services/key_access.hpp"
#include "services/operations.hpp"

namespace pairgate::services {
namespace {

using keys::KeyRing;
using service::Request;
using telemetry::AuditEvent;

void write(const KeyRing& ring, const keys::Key& key, v1::Key& out) {
  const KeyRing::ListPtr list = ring.token_keys();
  out.set_name(ascii_prefix(key.spec.name, keys::max_name_bytes));
  out.set_purpose(static_cast<v1::KeyPurpose>(key.spec.purpose));
  out.set_suite(std::string(suite_id(key.spec.suite)));
  out.set_dst(key.spec.dst);
  if (suite_curve(key.spec.suite) == "alt-bn128")
    out.set_warning(
        "alt-bn128 gives about 100 bits of security; use it only where a peer needs it");
  for (const keys::Version& version : key.versions) {
    v1::KeyVersion& entry = *out.add_versions();
    entry.set_version(version.number);
    entry.set_state(static_cast<v1::KeyState>(version.state));
    entry.set_public_key(text_of(version.public_key));
    entry.mutable_create_time()->set_seconds(version.create_time);
    if (const auto listed = list ? list->find(key.spec.name, version.number) : nullptr)
      token_list::write(listed->key, *entry.mutable_token_key());
  }
}

template <class Response>
std::string response_with(const Resources& resources, const keys::Key& key,
                          Response response = {}) {
  write(resources.keys, key, *response.mutable_key());
  return response.SerializeAsString();
}

AuditEvent event_on(const Request& request, const std::string& name, std::uint32_t version = 0) {
  require_key(request, name);
  AuditEvent event = request.audit_event();
  event.key = name;
  event.key_version = version;
  return event;
}

template <class Fields>
keys::KeySpec spec_of(const Fields& fields, Suite suite) {
  if (fields.purpose() == v1::KEY_PURPOSE_UNSPECIFIED || !v1::KeyPurpose_IsValid(fields.purpose()))
    throw Refusal::invalid_field("a key needs a purpose: sign, token, ibe or agree");
  return {fields.name(), static_cast<KeyPurpose>(fields.purpose()), suite, fields.dst()};
}

keys::Occasion occasion_of(const Resources& resources, const v1::TokenTerms& fields) {
  using std::chrono::seconds;
  TokenTerms terms;
  if (fields.has_start_time()) terms.start_time.emplace(seconds(fields.start_time().seconds()));
  if (fields.has_window_seconds()) terms.window = seconds(fields.window_seconds());
  if (fields.has_grace_seconds()) terms.grace = seconds(fields.grace_seconds());
  if (fields.has_cap()) terms.cap = fields.cap();
  if (fields.has_quota()) terms.quota = fields.quota();
  if (fields.has_renew()) terms.renew = fields.renew();
  return {terms, resources.now(), resources.passed_if_in_doubt().has_value()};
}

std::string described(const keys::KeySpec& spec) {
  return std::string(purpose_name(spec.purpose)) + ' ' + std::string(suite_alias(spec.suite));
}

template <class Fields, class Response, auto change>
JobPtr change_state(const Request& request, const Resources& resources) {
  const auto fields = admin_request<Fields>(request);
  const auto apply = [&resources, fields](AuditEvent&) {
    return response_with<Response>(resources,
                                   *(resources.keys.*change)(fields->name(), fields->version()));
  };
  return change_job(request, resources, event_on(request, fields->name(), fields->version()),
                    apply);
}

// The token is the last name given, so that it tells nothing of a key that the caller cannot read.
v1::ListKeysResponse page_of(const KeyRing& ring, const callers::Caller& caller,
                             const v1::ListKeysRequest& fields) {
  constexpr std::size_t step = 1024;
  v1::ListKeysResponse page;
  std::size_t bytes = 0;
  for (auto found = ring.list(fields.prefix(), fields.page_token(), step); !found.empty();
       found = ring.list(fields.prefix(), found.back()->spec.name, step)) {
    for (const auto& key : found) {
      if (!callers::allows(caller, operation::read_keys, key->spec.name)) continue;
      const auto count = static_cast<std::size_t>(page.keys_size());
      if (count == page_size_of(fields.page_size()) || bytes >= full_page_bytes) {
        page.set_next_page_token(page.keys().rbegin()->name());
        return page;
      }
      write(ring, *key, *page.add_keys());
      bytes += page.keys().rbegin()->ByteSizeLong();
    }
  }
  return page;
}

// After a setback, the next number may be that of a version which was lost. A token key is exempt:
// its holders' lists would show that.
void refuse_rotation_in_doubt(const Resources& resources, const std::string& name) {
  const auto key = resources.keys.find(name);
  if (!key || key->spec.purpose == KeyPurpose::token) return;
  const bool is_in_doubt = resources.ledger.is_in_doubt();
  const bool is_held =
      resources.certificates != nullptr && resources.callers.held_credentials() != 0;
  if (!is_in_doubt && !is_held) return;
  throw Refusal(Refusal::Code::failed_precondition, "ROTATION_HELD",
                "the database has gone back in time, so version " +
                    std::to_string(key->versions.size() + 1) + " of " + keys::about(name) +
                    " may have been made already, with another key: restore any newer backup, and "
                    "then run `pairgate " +
                    (is_in_doubt ? "token resume --all --yes" : "caller confirm --all") +
                    "`; or create a key with a new name");
}

// It may be one that was lost with its spends, and it would start with none.
void refuse_import_in_doubt(const Resources& resources, const keys::KeySpec& spec) {
  if (spec.purpose != KeyPurpose::token || resources.keys.find(spec.name) ||
      !resources.ledger.is_in_doubt())
    return;
  throw Refusal(Refusal::Code::failed_precondition, "IMPORT_HELD",
                "the database has gone back in time, so it may have lost this token key with its "
                "spends: restore any newer backup, or accept that its tokens could be spent again "
                "with `pairgate token resume --all --yes`");
}

}  // namespace

JobPtr create_key(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::CreateKeyRequest>(request);
  AuditEvent event = event_on(request, fields->name(), 1);
  const Suite usual = fields->purpose() == v1::KEY_PURPOSE_AGREE ? Suite::scott : Suite::g1_basic;
  const keys::KeySpec spec =
      spec_of(*fields, fields->suite().empty() ? usual : required_suite(fields->suite()));
  event.detail = described(spec);
  return change_job(request, resources, event, [&resources, spec, fields](AuditEvent&) {
    return response_with<v1::CreateKeyResponse>(
        resources, *resources.keys.create(spec, fields->request_id(),
                                          occasion_of(resources, fields->token_terms())));
  });
}

JobPtr import_key(const Request& request, const Resources& resources) {
  const std::shared_ptr<v1::ImportKeyRequest> fields(
      new v1::ImportKeyRequest, [](v1::ImportKeyRequest* spent) {
        std::string& secret = *spent->mutable_secret();
        wipe(secret.data(), secret.size());
        delete spent;
      });
  service::decode(within_admin_limit(request), *fields);
  AuditEvent event = event_on(request, fields->name(), 1);
  const keys::KeySpec spec = spec_of(*fields, required_suite(fields->suite()));
  event.detail = described(spec);
  return change_job(request, resources, event, [&resources, spec, fields](AuditEvent&) {
    refuse_import_in_doubt(resources, spec);
    const auto key = resources.keys.import(spec, view_of(fields->secret()),
                                           occasion_of(resources, fields->token_terms()));
    return response_with<v1::ImportKeyResponse>(resources, *key);
  });
}

JobPtr rotate_key(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::RotateKeyRequest>(request);
  const auto rotate = [&resources, fields](AuditEvent& event) {
    refuse_rotation_in_doubt(resources, fields->name());
    const auto [key, version] = resources.keys.rotate(
        fields->name(), fields->request_id(), occasion_of(resources, fields->token_terms()));
    event.key_version = version;
    v1::RotateKeyResponse response;
    response.set_version(version);
    return response_with(resources, *key, response);
  };
  return change_job(request, resources, event_on(request, fields->name()), rotate);
}

JobPtr get_key(const Request& request, const Resources& resources) {
  const std::string name = admin_request<v1::GetKeyRequest>(request)->name();
  require_key(request, name);
  return service::simple_job(request, [&resources, name] {
    return response_with<v1::GetKeyResponse>(resources, *existing_key(resources.keys, name));
  });
}

JobPtr list_keys(const Request& request, const Resources& resources) {
  const auto fields = admin_request<v1::ListKeysRequest>(request);
  return service::simple_job(request, [&resources, caller = request.caller, fields] {
    return page_of(resources.keys, *caller, *fields).SerializeAsString();
  });
}

JobPtr disable_key(const Request& request, const Resources& resources) {
  return change_state<v1::DisableKeyRequest, v1::DisableKeyResponse, &KeyRing::disable>(request,
                                                                                        resources);
}

JobPtr enable_key(const Request& request, const Resources& resources) {
  return change_state<v1::EnableKeyRequest, v1::EnableKeyResponse, &KeyRing::enable>(request,
                                                                                     resources);
}

JobPtr destroy_key(const Request& request, const Resources& resources) {
  return change_state<v1::DestroyKeyRequest, v1::DestroyKeyResponse, &KeyRing::destroy>(request,
                                                                                        resources);
}

}  // namespace pairgate::services
