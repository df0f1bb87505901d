// The commands serve, backup, move and reset-admin.
#include <iostream>
#include <thread>

#include "console/console.hpp"
#include "program/commands.hpp"
#include "telemetry/log.hpp"
#include "toll_api/server.hpp"

namespace pairgate::toll {
namespace {

using cli::GlobalOptions;
using cmdline::ExitStatus;
using namespace cli::options;

constexpr std::uint32_t max_threads = 1024;

struct ServerOptions {
  backend::Settings settings;
  std::optional<ConsoleOptions> console;
  std::filesystem::path console_certificate;
  std::filesystem::path console_key;
  std::filesystem::path target;
  std::string target_database;
};

CLI::Option* add_path(Command* command, Text flag, Text kind, std::filesystem::path& path,
                      Text help) {
  return add_parsed(
             command, flag, kind, [&path](Text text) { path = text; }, help)
      ->check([](Text text) { return text.empty() ? "the value is empty" : ""; });
}

template <class Take>
CLI::Option* add_address(Command* command, Text flag, Take take, Text help) {
  const auto parse = [take](Text text) { take(wire::parse_address(text)); };
  return add_parsed(command, flag, "HOST:PORT", parse, help)->check([](Text text) {
    try {
      wire::parse_address(text);
      return std::string();
    } catch (const std::invalid_argument& fault) {
      return std::string(fault.what());
    }
  });
}

std::set<std::string> roles_in(Text list) {
  std::set<std::string> roles;
  std::istringstream words(list + ',');
  for (std::string role; std::getline(words, role, ',');) {
    if (!backend::all_roles.contains(role)) {
      throw CLI::ValidationError("--roles",
                                 excerpt(role) + " is not registration, verify or payment");
    }
    roles.insert(role);
  }
  return roles;
}

backend::Companion start_console(const ServerOptions& options, ConsoleOptions console,
                                 const ClientOptions& server) {
  console.server = server;
  console.password_file = options.settings.data / "console.password";
  console.certificate = options.console_certificate;
  console.private_key = options.console_key;
  console.log = [](std::string_view event, std::string_view peer) {
    telemetry::log(telemetry::Level::info, event, {{"peer", peer}});
  };
  const auto running = std::make_shared<Console>(std::move(console));
  return {running, "console on " + running->url() + '\n'};
}

ExitStatus serve(const GlobalOptions& global, const ServerOptions& options) {
  backend::Settings settings = options.settings;
  settings.insecure = global.client.insecure;
  if (!settings.clock_file.empty() && !settings.insecure)
    throw std::invalid_argument("--clock-file is only for trials, with --insecure");
  if (settings.signer.profile.empty()) {
    if (!settings.insecure || settings.signer.server.empty()) {
      throw std::invalid_argument(
          "say how to reach pairgated: --pairgated-profile, or with --insecure, --pairgated");
    }
    settings.signer.insecure = true;
  }
  std::function<backend::Companion(const ClientOptions&)> start;
  if (options.console) start = std::bind_front(start_console, options, *options.console);
  backend::serve(settings, start);
  return ExitStatus::success;
}

ExitStatus back_up(const GlobalOptions& /*global*/, const ServerOptions& options) {
  backend::back_up(options.settings.data, options.target);
  return ExitStatus::success;
}

ExitStatus move_database(const GlobalOptions& /*global*/, const ServerOptions& options) {
  const std::uint64_t rows =
      backend::move_to_postgres(options.settings.data, options.target_database);
  std::cout << "Copied and checked " << rows
            << " rows. Serve this folder first, with that URL as --database. Its own books are no "
               "longer served.\n";
  return ExitStatus::success;
}

ExitStatus reset_admin(const GlobalOptions& /*global*/, const ServerOptions& options) {
  backend::reset_admin(options.settings);
  return ExitStatus::success;
}

void add_database(Command* command, backend::Settings& settings) {
  add_text(command, "--database", "URL", settings.database,
           "postgresql://... for several replicas (default: SQLite in DIR)");
}

void add_own_certificate(Command* command, backend::Settings& settings) {
  auto* chain = add_path(command, "--tls-cert", "FILE", settings.tls_certificate,
                         "Your own certificate chain, in PEM, in place of a generated one");
  chain->needs(
      add_path(command, "--tls-key", "FILE", settings.tls_private_key, "Its key")->needs(chain));
  add_path(command, "--tls-ca", "FILE", settings.tls_ca, "What clients should trust for it")
      ->needs(chain);
}

void add_serve_options(Command* command, ServerOptions& options) {
  backend::Settings& settings = options.settings;
  settings.listen = {"127.0.0.1", 50061};
  settings.threads = std::max(1U, std::thread::hardware_concurrency());
  add_address(
      command, "--listen", [&](const wire::Address& address) { settings.listen = address; },
      "Where to serve (default: 127.0.0.1:50061)");
  add_database(command, settings);
  add_path(command, "--pairgated-profile", "FILE", settings.signer.profile,
           "How to reach pairgated, which holds the keys");
  add_text(command, "--pairgated", "HOST:PORT", settings.signer.server,
           "Its address; with no profile, it is reached in plaintext");
  add_parsed(
      command, "--roles", "LIST", [&](Text text) { settings.roles = roles_in(text); },
      "Some of registration,verify,payment (default: all)");
  add_parsed(
      command, "--threads", "N",
      [&](Text text) {
        settings.threads = std::min(number_for("--threads", text, 1), max_threads);
      },
      "Workers (default: one for each core)");
  auto* console = add_address(
      command, "--console",
      [&](const wire::Address& address) { options.console = ConsoleOptions{address, {}, {}}; },
      "Serve the web console there, such as 127.0.0.1:8080");
  add_path(command, "--console-cert", "FILE", options.console_certificate,
           "Its certificate chain, for HTTPS")
      ->needs(console);
  add_path(command, "--console-key", "FILE", options.console_key, "That certificate's key")
      ->needs(console);
  add_address(
      command, "--metrics-listen",
      [&](const wire::Address& address) { settings.metrics_listen = address; },
      "Serve /metrics, /healthz and /readyz there");
  command
      ->add_option("--tls-name", settings.tls_names,
                   "Another name or address for the generated certificate")
      ->type_name("NAME");
  add_own_certificate(command, settings);
  add_path(command, "--clock-file", "FILE", settings.clock_file,
           "With --insecure: read the time from it, in seconds since 1970");
}

}  // namespace

void add_server_commands(Program& program) {
  static ServerOptions options;
  const auto add = [&](Text name, auto body, Text help) {
    Command* command = program.add(&program.app, name, body, options, help);
    add_path(command, "--data", "DIR", options.settings.data, "The toll's data folder")->required();
    return command;
  };
  add_serve_options(add("serve", serve, "Run the registration, verify and payment servers"),
                    options);
  add_path(add("backup", back_up, "Copy a data folder, even while servers use it"), "NEW-FOLDER",
           "", options.target, "Where the copy goes")
      ->required();
  add_text(add("move", move_database, "Take the SQLite databases to PostgreSQL, and check them"),
           "--to", "URL", options.target_database, "A new postgresql:// database")
      ->required();
  Command* reset = add("reset-admin", reset_admin, "Make a new admin.toml, and revoke the old");
  add_database(reset, options.settings);
  add_own_certificate(reset, options.settings);
}

}  // namespace pairgate::toll
