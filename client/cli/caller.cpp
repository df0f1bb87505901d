// `pairgate caller`.
#include <algorithm>

#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/commands.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/json.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/admin.hpp"

namespace pairgate::cli {
namespace {

std::vector<std::string> split_list(std::string_view list, const std::string& grant) {
  std::vector<std::string> entries;
  for (std::size_t start = 0; start <= list.size();) {
    std::size_t end = start;
    while (end < list.size() && list[end] != ',') end += list[end] == '\\' ? 2 : 1;
    if (entries.emplace_back(trimmed(list.substr(start, end - start))).empty()) {
      throw std::invalid_argument("--grant " + excerpt(grant) +
                                  " has an empty entry; write it as in sign,verify:toll/*");
    }
    start = end + 1;
  }
  return entries;
}

Grant parse_grant(const std::string& text) {
  const std::size_t colon = text.find(':');
  Grant grant{split_list(text.substr(0, colon), text)};
  if (colon != std::string::npos) {
    const std::size_t second = text.find(':', colon + 1);
    grant.keys = split_list(text.substr(0, second).substr(colon + 1), text);
    if (second != std::string::npos) grant.identities = split_list(text.substr(second + 1), text);
  }

  const auto names_any = [&](std::initializer_list<std::string_view> starts) {
    return std::any_of(grant.operations.begin(), grant.operations.end(),
                       [&](std::string_view name) {
                         return std::any_of(starts.begin(), starts.end(),
                                            [&](auto start) { return name.starts_with(start); });
                       });
  };
  const auto warn = [&](const char* what) {
    Stream::standard_error().write("pairgate: warning: --grant " + excerpt(text) + " covers no " +
                                   what + "; for all of them, add :*\n");
  };
  if (grant.keys.empty() && names_any({"sign", "*", "keys.", "tokens.", "ibe."})) {
    warn("stored key");
  } else if (grant.identities.empty() && names_any({"ibe.extract", "ibe.decrypt", "ibe.*"})) {
    warn("identity");
  }
  return grant;
}

std::vector<Grant> grants_of(const CallerOptions& options) {
  std::vector<Grant> grants(options.grants.size());
  std::transform(options.grants.begin(), options.grants.end(), grants.begin(), parse_grant);
  return grants;
}

std::string_view kind_name(CredentialKind kind) {
  if (kind == CredentialKind::api_key) return "api_key";
  return kind == CredentialKind::certificate ? "certificate" : "unknown";
}

JsonObject as_json(const Credential& credential) {
  JsonObject object;
  object.add("id", credential.id)
      .add("kind", kind_name(credential.kind))
      .add("create_time", utc_time(credential.create_time));
  if (credential.expire_time) object.add("expire_time", utc_time(*credential.expire_time));
  return object;
}

JsonObject as_json(const Caller& caller) {
  std::vector<JsonObject> grants;
  for (const Grant& grant : caller.grants)
    grants.emplace_back()
        .add("operations", grant.operations)
        .add("keys", grant.keys)
        .add("identities", grant.identities);
  std::vector<JsonObject> credentials;
  for (const Credential& credential : caller.credentials)
    credentials.emplace_back() = as_json(credential);
  return JsonObject()
      .add("name", caller.name)
      .add("grants", grants)
      .add("rate_limit", caller.rate_limit)
      .add("token_quota", caller.token_quota)
      .add("credentials", credentials)
      .add("create_time", utc_time(caller.create_time));
}

std::string joined(const std::vector<std::string>& entries) {
  std::string text;
  for (const std::string& entry : entries) text += (text.empty() ? "" : ",") + printable(entry);
  return text;
}

std::string as_text(const Credential& credential) {
  return "credential " + credential.id + ": " + std::string(kind_name(credential.kind)) +
         ", created " + utc_time(credential.create_time) +
         (credential.expire_time ? ", expires " + utc_time(*credential.expire_time) : "") + '\n';
}

std::string as_text(const Caller& caller) {
  std::string out = "name: " + caller.name + '\n';
  for (const Grant& grant : caller.grants) {
    out += "grant: " + joined(grant.operations) + (grant.keys.empty() ? "" : ":") +
           joined(grant.keys) + (grant.identities.empty() ? "" : ":") + joined(grant.identities) +
           '\n';
  }
  if (caller.rate_limit != 0) out += "rate: " + with_commas(caller.rate_limit) + " items/s\n";
  if (caller.token_quota != 0) out += "quota: " + with_commas(caller.token_quota) + " tokens\n";
  for (const Credential& credential : caller.credentials) out += as_text(credential);
  return out;
}

template <class Result>
ExitStatus show(const GlobalOptions& global, const Result& result) {
  Stream::standard_output().write(global.json ? as_json(result).line() : as_text(result));
  return ExitStatus::success;
}

}  // namespace

ExitStatus create_caller(const GlobalOptions& global, const CallerOptions& options) {
  const Admin admin(global.client);
  return show(global, admin.create_caller(options.name, grants_of(options),
                                          options.rate.value_or(0), options.quota.value_or(0)));
}

ExitStatus get_caller(const GlobalOptions& global, const CallerOptions& options) {
  return show(global, Admin(global.client).get_caller(options.name));
}

ExitStatus list_callers(const GlobalOptions& global, const CallerOptions& /*options*/) {
  const std::vector<Caller> callers = Admin(global.client).list_callers();
  for (const Caller& caller : callers) {
    if (!global.json && &caller != callers.data()) Stream::standard_output().write("\n");
    show(global, caller);
  }
  return ExitStatus::success;
}

ExitStatus update_caller(const GlobalOptions& global, const CallerOptions& options) {
  CallerChanges changes{.rate_limit = options.rate, .token_quota = options.quota};
  if (options.no_grants || !options.grants.empty()) changes.grants = grants_of(options);
  if (!changes.grants && !changes.rate_limit && !changes.token_quota)
    throw std::invalid_argument("say what to change, with --grant, --no-grants, --rate or --quota");
  return show(global, Admin(global.client).update_caller(options.name, changes));
}

ExitStatus delete_caller(const GlobalOptions& global, const CallerOptions& options) {
  Admin(global.client).delete_caller(options.name);
  Stream::standard_output().write(global.json ? JsonObject().add("name", options.name).line()
                                              : "deleted " + printable(options.name) + '\n');
  return ExitStatus::success;
}

ExitStatus add_credential(const GlobalOptions& global, const CallerOptions& options) {
  const Admin admin(global.client);
  if (!options.certificate_file.empty()) {
    // The file may hold the private key too.
    const SecretText pem = read_secret_text(options.certificate_file);
    return show(global, admin.add_certificate(options.name, view(pem)));
  }
  if (options.out_file.empty())
    throw std::invalid_argument(
        "give --out or --certificate; see pairgate caller credential --help");
  if (options.out_file == "-")
    throw std::invalid_argument("a profile holds a secret, so --out must be a file");
  const auto kind = options.api_key ? CredentialKind::api_key : CredentialKind::certificate;
  return show(global, admin.issue_profile(options.name, kind, options.out_file));
}

ExitStatus revoke_credential(const GlobalOptions& global, const CallerOptions& options) {
  return show(global, Admin(global.client).revoke_credential(options.name, options.credential_id));
}

}  // namespace pairgate::cli
