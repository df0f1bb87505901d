#include "pairgate/admin.hpp"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "base/files.hpp"
#include "connection/credentials.hpp"
#include "ibe/identity.hpp"
#include "openssl/sha256.hpp"
#include "pairgate/v1/callers.pb.h"
#include "sdk/connection.hpp"
#include "sdk/fields.hpp"

namespace pairgate {
namespace {

Credential decode(const v1::Credential& credential, bool grants_in_doubt) {
  Credential decoded{wire::shown(credential.id()),
                     static_cast<CredentialKind>(credential.kind()),
                     sdk::decode_time(credential.create_time()),
                     {},
                     credential.held(),
                     grants_in_doubt};
  if (credential.has_expire_time())
    decoded.expire_time = sdk::decode_time(credential.expire_time());
  return decoded;
}

Caller decode(const v1::Caller& caller) {
  Caller decoded{wire::shown(caller.name()),
                 {},
                 caller.rate_limit(),
                 {},
                 sdk::decode_time(caller.create_time()),
                 caller.token_quota(),
                 caller.grants_in_doubt(),
                 caller.corrupt()};
  for (const v1::Grant& grant : caller.grants()) {
    decoded.grants.push_back({{grant.operations().begin(), grant.operations().end()},
                              {grant.keys().begin(), grant.keys().end()},
                              {grant.identities().begin(), grant.identities().end()}});
  }
  for (const v1::Credential& credential : caller.credentials())
    decoded.credentials.push_back(decode(credential, caller.grants_in_doubt()));
  return decoded;
}

template <class Message>
void add_grants(Message& message, const std::vector<Grant>& grants) {
  for (const Grant& grant : grants) {
    v1::Grant& encoded = *message.add_grants();
    for (const std::string& name : grant.operations) encoded.add_operations(sdk::encode_name(name));
    for (const std::string& pattern : grant.keys) encoded.add_keys(sdk::encode_name(pattern));
    for (const std::string& pattern : grant.identities) {
      ibe::check_identity(pattern);
      encoded.add_identities(pattern);
    }
  }
}

// Puts the secret straight into `holder`, which is an IssuedCredential or a profile.
template <class Holder>
Credential issue(const sdk::Connection& connection, std::string_view name, CredentialKind kind,
                 Holder& holder) {
  auto request = sdk::about<v1::AddCredentialRequest>(name);
  if (kind != CredentialKind::api_key && kind != CredentialKind::certificate)
    throw std::invalid_argument("a credential is an API key or a certificate");
  if (kind == CredentialKind::api_key) {
    holder.api_key = wire::random_token("pgk_");
    request.set_api_key_sha256(text_of(openssl::Sha256().add(view_of(holder.api_key)).finish()));
  } else {
    request.set_public_key(wire::make_key_pair(holder.private_key));
  }
  const auto response = connection.call<v1::AddCredentialResponse>(request);
  if (request.has_public_key() == response.certificate().empty())
    throw connection.bad_response("gave a credential of another kind");
  holder.certificate = response.certificate();
  return decode(response.credential(), response.grants_in_doubt());
}

// For what was there a moment ago. If it is not found, an attempt whose reply was lost has removed
// it, and there is no response. Without that first look, a mistyped name could pass for this.
template <class Response>
std::optional<Response> remove_known(const sdk::Connection& connection,
                                     const google::protobuf::Message& request) try {
  return connection.call<Response>(request);
} catch (const ServiceError& error) {
  if (error.code() != ServiceError::Code::not_found) throw;
  return std::nullopt;
}

}  // namespace

struct Admin::State : sdk::Connection {
  using sdk::Connection::Connection;
};

Admin::Admin(const ClientOptions& options) : state_(std::make_unique<State>(options)) {}
Admin::Admin(Admin&&) noexcept = default;
Admin& Admin::operator=(Admin&&) noexcept = default;
Admin::~Admin() = default;

Caller Admin::create_caller(std::string_view name, const std::vector<Grant>& grants,
                            std::uint32_t rate_limit, std::uint32_t token_quota) const {
  auto request = sdk::about<v1::CreateCallerRequest>(name);
  add_grants(request, grants);
  request.set_rate_limit(rate_limit);
  request.set_token_quota(token_quota);
  return decode(state_->call<v1::CreateCallerResponse>(request).caller());
}

Caller Admin::get_caller(std::string_view name) const {
  const auto request = sdk::about<v1::GetCallerRequest>(name);
  return decode(state_->call<v1::GetCallerResponse>(request).caller());
}

std::vector<Caller> Admin::list_callers() const {
  std::vector<Caller> callers;
  const auto take = [&](const v1::ListCallersResponse& page) {
    for (const v1::Caller& caller : page.callers()) callers.push_back(decode(caller));
  };
  state_->for_each_page<v1::ListCallersResponse>(v1::ListCallersRequest(), take);
  return callers;
}

Caller Admin::update_caller(std::string_view name, const CallerChanges& changes) const {
  auto request = sdk::about<v1::UpdateCallerRequest>(name);
  if (changes.grants) add_grants(*request.mutable_grants(), *changes.grants);
  if (changes.rate_limit) request.set_rate_limit(*changes.rate_limit);
  if (changes.token_quota) request.set_token_quota(*changes.token_quota);
  return decode(state_->call<v1::UpdateCallerResponse>(request).caller());
}

void Admin::delete_caller(std::string_view name) const {
  get_caller(name);
  remove_known<v1::DeleteCallerResponse>(*state_, sdk::about<v1::DeleteCallerRequest>(name));
}

IssuedCredential Admin::issue_credential(std::string_view name, CredentialKind kind) const {
  IssuedCredential issued;
  issued.credential = issue(*state_, name, kind, issued);
  return issued;
}

Credential Admin::issue_profile(std::string_view name, CredentialKind kind,
                                const std::filesystem::path& file) const {
  if (state_->insecure())
    throw std::invalid_argument(
        "a profile is for TLS, so it cannot be made over an insecure connection");
  wire::Profile profile;
  profile.server = state_->endpoint().server;
  profile.server_name = state_->endpoint().server_name;
  profile.ca = state_->endpoint().ca;

  // An empty file holds the name, and goes again if this fails.
  write_private(file, {}, Existing::refuse);
  absl::Cleanup remove_file = [&] {
    std::error_code ignored;
    std::filesystem::remove(file, ignored);
  };
  Credential credential = issue(*state_, name, kind, profile);
  try {
    wire::write_profile(file, profile);
  } catch (const std::exception& unwritten) {
    try {
      revoke_credential(name, credential.id);
    } catch (const ServiceError& unrevoked) {
      throw std::runtime_error(std::string(unwritten.what()) + "; revoke the credential " +
                               credential.id + ", whose secret is lost, as " + unrevoked.what());
    }
    throw;
  }
  std::move(remove_file).Cancel();
  return credential;
}

Credential Admin::add_certificate(std::string_view name, std::string_view pem) const {
  auto request = sdk::about<v1::AddCredentialRequest>(name);
  request.set_certificate(wire::certificates_in(pem, "the text to register"));
  const auto response = state_->call<v1::AddCredentialResponse>(request);
  return decode(response.credential(), response.grants_in_doubt());
}

Caller Admin::revoke_credential(std::string_view name, std::string_view id) const {
  auto request = sdk::about<v1::RevokeCredentialRequest>(name);
  request.set_credential_id(sdk::encode_name(id));
  const std::vector<Credential> held = get_caller(name).credentials;
  if (std::none_of(held.begin(), held.end(), [&](const Credential& each) { return each.id == id; }))
    return decode(state_->call<v1::RevokeCredentialResponse>(request).caller());
  const auto response = remove_known<v1::RevokeCredentialResponse>(*state_, request);
  return response ? decode(response->caller()) : get_caller(name);
}

std::uint32_t Admin::confirm_callers(const std::vector<std::string>& names) const {
  v1::ConfirmCallersRequest request;
  for (const std::string& name : names) request.add_names(sdk::encode_name(name));
  return state_->call<v1::ConfirmCallersResponse>(request).confirmed();
}

std::uint32_t Admin::confirm_all_callers() const {
  v1::ConfirmCallersRequest request;
  request.set_all(true);
  return state_->call<v1::ConfirmCallersResponse>(request).confirmed();
}

}  // namespace pairgate
