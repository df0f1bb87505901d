#include "settings.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <stdexcept>
#include <thread>

#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "settings_file.hpp"

namespace pairgate::server {
namespace {

using Command = Invocation::Command;

constexpr std::size_t max_cause_bytes = 300;

constexpr const char* footer = R"(Environment:
  PAIRGATE_WRAPPING_KEY       The wrapping key itself, in place of a file
  PAIRGATE_PASSPHRASE         The passphrase itself, in place of a file
  PAIRGATE_KERNEL             Forces a kernel: portable, adx or ifma

With no command, it serves. Options go before or after a command, and beat the settings file.)";

// What the command line gave. Text that is empty was not given.
struct Flags {
  std::string config;
  std::string data;
  std::string listen;
  std::string database;
  std::string metrics_listen;
  std::string clock_file;
  std::optional<int> threads;
  bool insecure = false;
  WrappingFiles wrapping;
};

std::invalid_argument usage_error(const std::string& cause) {
  return std::invalid_argument(ascii_prefix(cause, max_cause_bytes) + " (see pairgated --help)");
}

// Either is likely to be a shell variable that was not set. That must not mean the default, nor put
// the next option, which may hold a password, into a message.
std::string check_value(const std::string& value) {
  if (value.empty()) return "it is empty";
  return value.starts_with("--") ? "its value is missing" : "";
}

template <class Target>
CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& kind,
                      Target& target, const std::string& help) {
  const auto keep = [&target](const std::string& value) { target = value; };
  return app.add_option_function<std::string>(name, keep, help)
      ->type_name(kind)
      ->check(check_value);
}

void add_wrapping(CLI::App& app, const std::string& key_flag, const std::string& passphrase_flag,
                  WrappingFiles& target, const std::string& subject) {
  add_text(app, key_flag, "FILE", target.key_file, "Holds " + subject);
  add_text(app, passphrase_flag, "FILE", target.passphrase_file,
           "Holds a passphrase for " + subject)
      ->excludes(key_flag);
}

void add_options(CLI::App& app, Flags& flags) {
  app.set_version_flag("--version", "pairgated " PAIRGATE_VERSION);
  add_text(app, "--config", "FILE", flags.config, "A TOML file, which can hold every setting");
  add_text(app, "--data", "DIR", flags.data,
           "The server's own folder, which is created if missing");
  add_text(app, "--listen", "HOST:PORT", flags.listen, "Where to listen; port 0 picks a free port");
  app.add_option("--threads", flags.threads, "Threads that verify and sign (default: one a core)")
      ->type_name("N")
      ->check(check_value)
      ->check(CLI::Range(1, max_threads).description(""));
  app.add_flag("--insecure", flags.insecure, "Plaintext with no caller check, on loopback only");
  add_text(app, "--clock-file", "FILE", flags.clock_file,
           "For tests: token keys take the time from it, in seconds since 1970");
  add_text(app, "--database", "URL", flags.database,
           "postgresql://... for several replicas, or sqlite:PATH (default: a file in DIR)");
  add_wrapping(app, "--wrapping-key-file", "--passphrase-file", flags.wrapping,
               "the key that wraps stored keys");
  add_text(app, "--metrics-listen", "HOST:PORT", flags.metrics_listen,
           "Where to serve /metrics, /healthz and /readyz, in plain HTTP");
}

void add_commands(CLI::App& app, Invocation& invocation) {
  const auto add = [&](const std::string& name, Command command, const std::string& help) -> auto& {
    return *app.add_subcommand(name, help)->callback([&invocation, command] {
      invocation.command = command;
    });
  };
  auto& backup = add("backup", Command::backup, "Copy the database, even while a server uses it");
  add_text(backup, "FILE", "", invocation.backup_file, "The backup to write")->required();

  auto& restore = add("restore", Command::restore, "Take the database from a backup");
  add_text(restore, "FILE", "", invocation.backup_file, "The backup to read")->required();
  add_wrapping(restore, "--from-key-file", "--from-passphrase-file", invocation.other_wrapping,
               "the backup's wrapping key, if that is not the current one");

  auto& rewrap = add("rewrap", Command::rewrap, "Change the wrapping key");
  add_wrapping(rewrap, "--new-key-file", "--new-passphrase-file", invocation.other_wrapping,
               "the new wrapping key");

  add("reset-admin", Command::reset_admin, "Write a new DIR/admin.toml, and revoke the old one");

  auto& move = add("move", Command::move, "Take the SQLite database to PostgreSQL, and check it");
  add_text(move, "--to", "URL", invocation.target_database, "A new postgresql:// database")
      ->required();

  add("suspend", Command::suspend, "Suspend redemption, after a restore by other tools");
}

// CLI11 would repeat them all, and one may be a database's URL with its password.
void refuse_extras(const CLI::App& app) {
  std::vector<std::string> extras = app.remaining(true);
  std::erase(extras, "--");
  if (extras.empty()) return;
  const std::string word = extras.front().substr(0, extras.front().find_first_of("=:@ "));

  std::vector<std::string> names;
  const auto add_flags_of = [&](const CLI::App& owner) {
    for (const CLI::Option* option : owner.get_options())
      if (option->nonpositional()) names.push_back(option->get_name());
  };
  add_flags_of(app);
  for (const CLI::App* command : app.get_subcommands({})) {
    names.push_back(command->get_name());
    if (command->parsed()) add_flags_of(*command);
  }
  std::erase(names, word);
  const std::vector<std::string_view> known(names.begin(), names.end());
  throw usage_error('"' + word + (word == extras.front() ? "" : "...") + "\" was not expected" +
                    suggestion(word, known));
}

bool is_set(const WrappingFiles& files) {
  return !files.key_file.empty() || !files.passphrase_file.empty();
}

Settings merge(const Flags& flags, bool insecure_given) {
  Settings settings;
  settings.threads = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, max_threads);
  if (!flags.config.empty()) apply_settings_file(flags.config, settings);

  if (!flags.data.empty()) settings.data = flags.data;
  if (!flags.listen.empty()) settings.listen = wire::parse_address(flags.listen);
  if (flags.threads) settings.threads = *flags.threads;
  if (insecure_given) settings.insecure = flags.insecure;
  settings.clock_file = flags.clock_file;
  if (!flags.database.empty()) settings.database = flags.database;
  if (is_set(flags.wrapping)) settings.wrapping = flags.wrapping;
  if (!flags.metrics_listen.empty())
    settings.metrics_listen = wire::parse_address(flags.metrics_listen);
  if (settings.audit_file.empty()) settings.audit_file = settings.data / "audit.jsonl";
  return settings;
}

void check(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  if (settings.data.empty()) throw usage_error("--data is required");
  if (invocation.command == Command::rewrap && !is_set(invocation.other_wrapping))
    throw usage_error("rewrap needs --new-key-file or --new-passphrase-file");
  if (invocation.command != Command::serve) return;

  if (settings.listen.host.empty()) throw usage_error("--listen is required");
  if (!settings.clock_file.empty() && !settings.insecure)
    throw usage_error("--clock-file needs --insecure");
  if (settings.insecure && !wire::as_loopback(settings.listen)) {
    throw std::invalid_argument("--insecure is refused on " + settings.listen.host +
                                ", which is not a loopback address such as 127.0.0.1 or [::1]");
  }
}

}  // namespace

std::optional<Invocation> parse_invocation(int argc, const char* const* argv) {
  Flags flags;
  Invocation invocation;
  CLI::App app("Serves BLS signatures, blind tokens and identity-based encryption, over gRPC.",
               "pairgated");
  app.footer(footer)->fallthrough()->allow_extras()->require_subcommand(0, 1);
  add_options(app, flags);
  add_commands(app, invocation);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw usage_error(error.what());
  }
  refuse_extras(app);

  invocation.settings = merge(flags, app.count("--insecure") > 0);
  check(invocation);
  if (invocation.command != Command::serve) invocation.settings.listen = {};
  return invocation;
}

}  // namespace pairgate::server
