#include "settings.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <stdexcept>

#include "base/suggestion.hpp"
#include "base/text.hpp"

namespace pairgate::server {
namespace {

using Command = Invocation::Command;

constexpr std::size_t max_cause_bytes = 300;

constexpr const char* footer = R"(Environment:
  PAIRGATE_WRAPPING_KEY       The wrapping key itself, in place of a file
  PAIRGATE_PASSPHRASE         The passphrase itself, in place of a file
  PAIRGATE_KERNEL             Forces a kernel: portable, adx or ifma

With no command, it serves. Options go before or after a command, and beat the settings file.)";

std::invalid_argument usage_error(const std::string& cause) {
  return std::invalid_argument(ascii_prefix(cause, max_cause_bytes) + " (see pairgated --help)");
}

template <class Target>
CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& kind,
                      Target& target, const std::string& help) {
  const auto keep = [&target](const std::string& value) { target = value; };
  return service::add_value(app, name, kind, keep, help);
}

void add_wrapping(CLI::App& app, const std::string& key_flag, const std::string& passphrase_flag,
                  secrets::WrappingFiles& target, const std::string& subject) {
  add_text(app, key_flag, "FILE", target.key_file, "Holds " + subject);
  add_text(app, passphrase_flag, "FILE", target.passphrase_file,
           "Holds a passphrase for " + subject)
      ->excludes(key_flag);
}

void declare_settings(service::SettingsReader& reader) {
  reader.at("database").help =
      "postgresql://... for several replicas, or sqlite:PATH (default: a file in DIR)";
}

void add_commands(CLI::App& app, Invocation& invocation) {
  const auto add = [&](const std::string& name, Command command, const std::string& help) -> auto& {
    return *app.add_subcommand(name, help)->callback([&invocation, command] {
      invocation.command = command;
    });
  };
  auto& backup = add("backup", Command::backup, "Copy the database, even while a server uses it");
  add_text(backup, "FILE", "", invocation.backup_file, "The backup to write")->required();

  auto& restore = add("restore", Command::restore, "Merge a backup into the database");
  add_text(restore, "FILE", "", invocation.backup_file, "The backup to read")->required();
  add_wrapping(restore, "--from-key-file", "--from-passphrase-file", invocation.other_wrapping,
               "the backup's wrapping key, if that is not the current one");

  auto& rewrap = add("rewrap", Command::rewrap, "Change the wrapping key");
  add_wrapping(rewrap, "--new-key-file", "--new-passphrase-file", invocation.other_wrapping,
               "the new wrapping key");
  rewrap.add_flag("--make-key", invocation.makes_key, "Make the new one in the state folder")
      ->excludes("--new-key-file")
      ->excludes("--new-passphrase-file");

  add("move-secrets", Command::move_secrets,
      "Take the secrets out of a data folder that an earlier release made");

  add("reset-admin", Command::reset_admin, "Write a new DIR/admin.toml, and revoke the old one");

  auto& move = add("move", Command::move, "Take the SQLite database to PostgreSQL, and check it");
  add_text(move, "--to", "URL", invocation.target_database, "A new postgresql:// database")
      ->required();

  add("suspend", Command::suspend,
      "Suspend redemption and hold credentials, after a restore by other tools");
  add("trust-clock", Command::trust_clock, "Say that this machine's clock is right");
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

}  // namespace

std::optional<Invocation> parse_invocation(int argc, const char* const* argv) {
  Invocation invocation;
  Settings& settings = invocation.settings;
  service::SettingsReader reader(settings);
  declare_settings(reader);
  CLI::App app("Serves BLS signatures, blind tokens and identity-based encryption, over gRPC.",
               "pairgated");
  app.footer(footer)->fallthrough()->allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", "pairgated " PAIRGATE_VERSION);
  reader.add_flags(app);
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

  reader.read();
  if (settings.data.empty()) throw usage_error("--data is required");
  if (settings.audit_file.empty()) settings.audit_file = settings.data / "audit.jsonl";
  if (invocation.command == Command::rewrap && !invocation.makes_key &&
      invocation.other_wrapping.either().empty())
    throw usage_error("rewrap needs --new-key-file, --new-passphrase-file or --make-key");
  if (invocation.command == Command::serve) reader.check_for_serving();
  return invocation;
}

}  // namespace pairgate::server
