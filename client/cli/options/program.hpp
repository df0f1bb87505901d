// What the command line of each of our client programs has.
#pragma once

#include <cstdlib>
#include <sstream>

#include "cli/options/kinds.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cli::options {

class Program : public Choice {
 public:
  struct Identity {
    std::string name;
    std::string description;
    std::string version;
    std::string profile_variable;
    std::string usual_server;
    std::string first_command;  // to suggest
  };

  explicit Program(Identity identity)
      : app(identity.description, identity.name), identity_(std::move(identity)) {
    app.require_subcommand(0, 1);
    app.fallthrough();  // global options may follow the command
    app.footer(
        "--profile, --server, --insecure and --json go before or after the command.\n"
        "Exit status: 0 success; 1 something is invalid, or a row failed; 2 bad usage or\n"
        "unreadable input; 3 the server could not be reached, or refused the call.");
    app.add_flag("--version", wants_version_, "Print this program's version");
    add_text(&app, "--profile", "FILE", profile_,
             "The server's address and CA, and your credential\n(default: $" +
                 identity_.profile_variable + ')');
    add_text(
        &app, "--server", "HOST:PORT", global.client.server,
        "The server's address, or its replicas' with commas\n(default: the profile's; with none, " +
            identity_.usual_server + ')');
    app.add_flag("--insecure", global.client.insecure, "Connect in plaintext (loopback only)");
    app.add_flag("--json", global.json, "Print each result as a line of JSON");
  }

  // A command that only has commands under it.
  Command* add_group(Text name, Text help) {
    return app.add_subcommand(name, help)->require_subcommand(0, 1);
  }

  ExitStatus run(int argc, char** argv) {
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream answer;
      app.exit(request, answer);
      return print(answer.str());
    } catch (const CLI::ParseError& error) {
      throw usage(error.what());
    }
    const bool has_command = !app.get_subcommands().empty();
    if (wants_version_ && has_command) throw usage("this command takes no --version");
    if (wants_version_) return print(identity_.name + ' ' + identity_.version + '\n');
    if (!action)
      throw usage(has_command ? "name a command"
                              : "name a command, such as " + identity_.first_command);

    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
    const char* usual_profile = std::getenv(identity_.profile_variable.c_str());
    if (profile_.empty() && usual_profile && !global.client.insecure) profile_ = usual_profile;
    global.client.profile = profile_;
    return action();
  }

  Command app;

 private:
  static ExitStatus print(Text text) {
    Stream::standard_output().write(text);
    return ExitStatus::success;
  }

  std::invalid_argument usage(Text cause) const {
    std::string words;
    for (const Command* command = &app; command;) {
      words += command->get_name() + ' ';
      const auto chosen = command->get_subcommands();
      command = chosen.empty() ? nullptr : chosen.front();
    }
    return std::invalid_argument(cause + "; see " + words + "--help");
  }

  Identity identity_;
  bool wants_version_ = false;
  std::string profile_;
};

}  // namespace pairgate::cli::options
