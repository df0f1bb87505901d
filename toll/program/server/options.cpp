// The commands serve, backup, move, move-secrets, reset-admin and trust-clock.
#include <fmt/ranges.h>

#include <iostream>
#include <sstream>

#include "base/text.hpp"
#include "console/console.hpp"
#include "daemon/daemon.hpp"
#include "daemon/secret_commands.hpp"
#include "program/commands.hpp"
#include "secrets/exposure.hpp"
#include "toll_api/server.hpp"

namespace pairgate::toll {
namespace {

using namespace cmdline;

void reload_console(Console& console) try {
  console.reload_certificate();
} catch (const std::exception& error) {
  telemetry::log(telemetry::Level::warning,
                 "the console's TLS files are unusable, so the earlier ones stay",
                 {{"cause", error.what()}});
}

std::set<std::string> roles_in(const std::vector<std::string>& lists) {
  std::set<std::string> roles;
  std::istringstream words(fmt::format("{},", fmt::join(lists, ",")));
  for (std::string role; std::getline(words, role, ',');) {
    if (!backend::all_roles.contains(role))
      throw std::invalid_argument(excerpt(role) + " is not registration, verify or payment");
    roles.insert(role);
  }
  return roles;
}

service::Setting::Number rate_setting(std::uint32_t& rate) {
  return {0, UINT32_MAX, [&rate](std::int64_t given) { rate = static_cast<std::uint32_t>(given); }};
}

backend::Settings toll_defaults() {
  backend::Settings settings;
  settings.listen = {"127.0.0.1", 50061};
  settings.wrapping.variable_prefix = "PAIRGATE_TOLL";
  settings.limits.has_streams = false;
  return settings;
}

// The toll's settings, and what its commands do with them.
class ServerCommands {
 public:
  ServerCommands() {
    std::get<service::Setting::Number>(reader_.at("threads").target).flag_is_clamped = true;
    reader_.declare({"pairgated.profile", &settings_.signer.profile, "--pairgated-profile", "FILE",
                     "How to reach pairgated, which holds the keys"});
    reader_.declare({"pairgated.server", [this](Text text) { settings_.signer.server = text; },
                     "--pairgated", "HOST:PORT",
                     "Its address; with no profile, it is reached in plaintext"});
    reader_.declare(
        {"roles", [this](const std::vector<std::string>& all) { settings_.roles = roles_in(all); },
         "--roles", "LIST", "Some of registration,verify,payment (default: all)"});
    reader_.declare({"limits.unit_rate", rate_setting(settings_.rates.unit), "--unit-rate", "ITEMS",
                     "A second, for each unit (default: 10000; 0 for no limit)"});
    reader_.declare({"limits.address_rate", rate_setting(settings_.rates.address), "--address-rate",
                     "ITEMS",
                     "The same for an address's calls that prove no unit (default: 2000)"});
    reader_.declare(
        {"console.listen", [this](Text text) { console_.listen = wire::parse_address(text); },
         "--console", "HOST:PORT", "Serve the web console there, such as 127.0.0.1:8080"});
    reader_.declare({"console.certificate", &console_.certificate, "--console-cert", "FILE",
                     "Its certificate chain, for HTTPS"});
    reader_.declare({"console.private_key", &console_.private_key, "--console-key", "FILE",
                     "That certificate's key"});
  }

  service::SettingsReader& reader() { return reader_; }

  // With the settings file's.
  const backend::Settings& settings() {
    reader_.read();
    if (settings_.data.empty()) throw std::invalid_argument("--data is required");
    return settings_;
  }

  void serve(const GlobalOptions& global) {
    settings();
    console_.password_encoding = global.encoding;
    reader_.require("console.certificate", "console.listen");
    reader_.require("console.private_key", "console.listen");
    reader_.check_for_serving();
    if (settings_.signer.profile.empty()) {
      if (!settings_.insecure || settings_.signer.server.empty()) {
        throw std::invalid_argument(
            "say how to reach pairgated: --pairgated-profile, or with --insecure, --pairgated "
            "(in a settings file, pairgated.profile or pairgated.server)");
      }
      settings_.signer.insecure = true;
    }
    if (settings_.audit_file.empty()) {
      settings_.audit_file =
          settings_.data / (settings_.roles == backend::all_roles
                                ? "audit.jsonl"
                                : fmt::format("audit-{}.jsonl", fmt::join(settings_.roles, "-")));
    }
    backend::StartConsole start;
    if (!console_.listen.host.empty())
      start = std::bind_front(&ServerCommands::start_console, this);
    backend::serve(settings_, start);
  }

 private:
  backend::RunningConsole start_console(const ClientOptions& server,
                                        const std::filesystem::path& password_file) const {
    ConsoleOptions options = console_;
    options.server = server;
    options.password_file = password_file;
    options.log = [](std::string_view event, std::string_view peer) {
      telemetry::log(telemetry::Level::info, event, {{"peer", peer}});
    };
    const auto running = std::make_shared<Console>(std::move(options));
    return {running, running->url(), [&console = *running] { reload_console(console); }};
  }

  backend::Settings settings_ = toll_defaults();
  ConsoleOptions console_{};
  service::SettingsReader reader_{settings_};
};

struct ServerOptions {
  std::unique_ptr<ServerCommands> server = std::make_unique<ServerCommands>();
  std::string target;  // a new folder, or a database's URL
};

ExitStatus serve(const GlobalOptions& global, const ServerOptions& options) {
  options.server->serve(global);
  return ExitStatus::success;
}

ExitStatus back_up(const GlobalOptions& /*global*/, const ServerOptions& options) {
  const backend::Settings& settings = options.server->settings();
  const secrets::Vault vault = service::vault_of(settings);
  backend::back_up(settings.data, options.target);
  if (const std::string exposed = secrets::exposed_in(options.target); !exposed.empty()) {
    std::cout << "This backup holds secrets in the clear, as the data folder does: " << exposed
              << ". Guard it, and run `pairgate-toll move-secrets` so that later ones hold none.\n";
  }
  if (vault.has_record())
    std::cout << vault.what_else_to_keep()
              << " Without that key the books still open, but need a new CA.\n";
  return ExitStatus::success;
}

ExitStatus move_database(const GlobalOptions& /*global*/, const ServerOptions& options) {
  const std::uint64_t rows = backend::move_to_postgres(options.server->settings(), options.target);
  std::cout << "Copied and checked " << rows
            << " rows. Serve this folder first, with that URL as --database. Its own books are no "
               "longer served.\n";
  return ExitStatus::success;
}

ExitStatus move_secrets(const GlobalOptions& /*global*/, const ServerOptions& options) {
  std::cout << backend::move_secrets(options.server->settings());
  return ExitStatus::success;
}

ExitStatus reset_admin(const GlobalOptions& /*global*/, const ServerOptions& options) {
  backend::reset_admin(options.server->settings());
  return ExitStatus::success;
}

ExitStatus trust_clock(const GlobalOptions& /*global*/, const ServerOptions& options) {
  service::trust_clock(options.server->settings());
  return ExitStatus::success;
}

}  // namespace

void add_server_commands(Command program) {
  static ServerOptions options;
  const auto add = [&](Text name, auto body, Text help, const std::vector<std::string>& flags) {
    const Command command = program.add(name, body, options, help);
    options.server->reader().add_flags(command.parser(), flags);
    return command;
  };
  add("serve", serve, "Run the registration, verify and payment servers", {});
  add("backup", back_up, "Copy a data folder, even while servers use it", {"--data", "--state"})
      .argument("NEW-FOLDER", options.target, "Where the copy goes");
  add("move", move_database, "Take the SQLite databases to PostgreSQL, and check them",
      {"--data", "--state"})
      .text("--to", "URL", options.target, "A new postgresql:// database")
      .required();
  add("move-secrets", move_secrets, "Take the secrets out of a folder that an earlier release made",
      {"--data", "--state", "--wrapping-key-file", "--passphrase-file"});
  add("reset-admin", reset_admin, "Make a new admin.toml, and revoke the old",
      {"--data", "--state", "--database", "--wrapping-key-file", "--passphrase-file", "--tls-cert",
       "--tls-key", "--tls-ca"});
  add("trust-clock", trust_clock, "Say that this machine's clock is right", {"--data"});
}

}  // namespace pairgate::toll
