// `pairgate caller`.
#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/commands.hpp"
#include "cmdline/input/secret_file.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/admin.hpp"

namespace pairgate::cli {
namespace {

struct CallerOptions {
  std::string name;
  std::vector<std::string> grants;  // each OPERATIONS[:PATTERNS[:IDENTITIES]]
  bool no_grants = false;
  std::optional<std::uint32_t> rate;
  std::optional<std::uint32_t> quota;
  std::string out_file;
  bool api_key = false;
  std::string certificate_file;
  std::string credential_id;
  std::vector<std::string> names;
  bool all = false;
};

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
    note("pairgate: warning: --grant " + excerpt(text) + " covers no " + what +
         "; for all of them, add :*");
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

Json as_json(const Credential& credential) {
  Json object{{"id", credential.id},
              {"kind", kind_name(credential.kind)},
              {"create_time", utc_time(credential.create_time)}};
  if (credential.expire_time) object["expire_time"] = utc_time(*credential.expire_time);
  if (credential.held) object["held"] = true;
  return object;
}

Json as_json(const Caller& caller) {
  Json grants = Json::array();
  for (const Grant& grant : caller.grants)
    grants.push_back(
        {{"operations", grant.operations}, {"keys", grant.keys}, {"identities", grant.identities}});
  Json credentials = Json::array();
  for (const Credential& credential : caller.credentials)
    credentials.push_back(as_json(credential));
  Json object{{"name", caller.name},
              {"grants", grants},
              {"rate_limit", caller.rate_limit},
              {"token_quota", caller.token_quota},
              {"credentials", credentials},
              {"create_time", utc_time(caller.create_time)}};
  if (caller.grants_in_doubt) object["grants_in_doubt"] = true;
  if (caller.corrupt) object["corrupt"] = true;
  return object;
}

std::string as_text(const Credential& credential) {
  return fmt::format("credential {}: {}, created {}{}{}\n", credential.id,
                     kind_name(credential.kind), utc_time(credential.create_time),
                     credential.expire_time ? ", expires " + utc_time(*credential.expire_time) : "",
                     credential.held ? ", held" : "");
}

std::string as_text(const Caller& caller) {
  std::string out = "name: " + caller.name + '\n';
  if (caller.corrupt)
    out += "corrupt: its record was altered, so it is served nothing; delete or create it\n";
  if (caller.grants_in_doubt)
    out += "in doubt: its grants may have been narrowed since; check them, and confirm it\n";
  for (const Grant& grant : caller.grants) {
    const std::string text =
        fmt::format("{}{}{}{}{}", fmt::join(grant.operations, ","), grant.keys.empty() ? "" : ":",
                    fmt::join(grant.keys, ","), grant.identities.empty() ? "" : ":",
                    fmt::join(grant.identities, ","));
    out += "grant: " + printable(text) + '\n';
  }
  if (caller.rate_limit != 0) out += "rate: " + with_commas(caller.rate_limit) + " items/s\n";
  if (caller.token_quota != 0) out += "quota: " + with_commas(caller.token_quota) + " tokens\n";
  for (const Credential& credential : caller.credentials) out += as_text(credential);
  return out;
}

template <class Result>
ExitStatus show(const GlobalOptions& global, const Result& result) {
  return global.print(as_json(result), as_text(result));
}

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
    if (!global.json && &caller != callers.data()) say("");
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
  return global.print({{"name", options.name}}, "deleted " + printable(options.name) + '\n');
}

ExitStatus show_new(const GlobalOptions& global, Text name, const Credential& credential) {
  if (credential.grants_in_doubt) {
    note(fmt::format(
        "pairgate: warning: this credential has grants from before the database went back in time, "
        "which may have been narrowed since. Check them with `pairgate caller get {0}`, and then "
        "run `pairgate caller update {0}` or `pairgate caller confirm {0}`",
        printable(name)));
  }
  return show(global, credential);
}

ExitStatus add_credential(const GlobalOptions& global, const CallerOptions& options) {
  const Admin admin(global.client);
  if (!options.certificate_file.empty()) {
    // The file may hold the private key too.
    const SecretText pem = read_secret_text(options.certificate_file, global.encoding);
    return show_new(global, options.name, admin.add_certificate(options.name, view(pem)));
  }
  if (options.out_file.empty())
    throw std::invalid_argument(
        "give --out or --certificate; see pairgate caller credential --help");
  if (options.out_file == "-")
    throw std::invalid_argument("a profile holds a secret, so --out must be a file");
  const auto kind = options.api_key ? CredentialKind::api_key : CredentialKind::certificate;
  return show_new(global, options.name, admin.issue_profile(options.name, kind, options.out_file));
}

ExitStatus revoke_credential(const GlobalOptions& global, const CallerOptions& options) {
  return show(global, Admin(global.client).revoke_credential(options.name, options.credential_id));
}

ExitStatus confirm_callers(const GlobalOptions& global, const CallerOptions& options) {
  if (options.all != options.names.empty())
    throw std::invalid_argument("name the callers to confirm, or give --all");
  const Admin admin(global.client);
  const std::uint32_t count =
      options.all ? admin.confirm_all_callers() : admin.confirm_callers(options.names);
  return global.print({{"confirmed", count}}, "confirmed " + counted(count, "caller") + '\n');
}

// Returns the option --grant.
Option add_rights(Command command, CallerOptions& options) {
  const Option grant =
      command.list("--grant", "OPS[:KEYS[:IDENTITIES]]", options.grants,
                   "Allow operations on keys, as in sign,verify:toll/*,test.\n"
                   "Operations: verify, sign, keys.read, keys.create, keys.import,\n"
                   "keys.rotate, keys.disable, keys.enable, keys.destroy, keys.*,\n"
                   "tokens.issue, tokens.redeem, tokens.restore, ibe.encrypt,\n"
                   "ibe.decrypt, ibe.extract, group, callers.manage, *. The last two of\n"
                   "ibe need identities, as in ibe.extract:mail:*@example.org.\n"
                   "It can be repeated");
  command.number("--rate", options.rate, 0, "Items a second, or 0 for the server's default");
  command.number("--quota", options.quota, 0,
                 "Tokens under each version of a key, or 0 for that version's quota");
  return grant;
}

}  // namespace

void add_caller_commands(Command program) {
  static CallerOptions options;
  const Command group = program.group("caller", "Manage who may call the server");
  const auto named = [&](Text name, auto body, Text help) {
    return group.add(name, body, options, help).argument("NAME", options.name, "The caller");
  };
  add_rights(named("create", create_caller, "Make a caller, as yet with no credential"), options);
  named("get", get_caller, "Show a caller");
  group.add("list", list_callers, options, "Show every caller");
  const Command update =
      named("update", update_caller, "Replace all a caller's grants, or its limits");
  const Option grant = add_rights(update, options);
  update.flag("--no-grants", options.no_grants, "Take every grant away").excludes(grant);
  named("delete", delete_caller, "Remove a caller with its credentials");

  const Command credential = named("credential", add_credential, "Give a caller a credential");
  const Option out = credential.text("--out", "PROFILE", options.out_file,
                                     "Make a certificate, and write it into this new profile");
  credential.flag("--api-key", options.api_key, "Make an API key instead").needs(out);
  credential
      .text("--certificate", "FILE", options.certificate_file,
            "Register this certificate of your own, in PEM")
      .excludes(out);
  named("revoke", revoke_credential, "Remove one of a caller's credentials")
      .argument("ID", options.credential_id, "The credential, as `caller get` shows it");

  const Command confirm = group.add("confirm", confirm_callers, options,
                                    "Release credentials that are held after a restore");
  confirm.arguments("NAME", options.names, "Callers whose grants and credentials are still right");
  confirm.flag("--all", options.all, "Every caller, with any that was revoked in the lost time");
}

}  // namespace pairgate::cli
