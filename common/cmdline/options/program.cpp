#include "options/program.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdlib>
#include <iostream>
#include <sstream>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/standard_streams.hpp"
#include "base/text.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/agreement.hpp"
#include "pairgate/token.hpp"
#include "wire/tuning.hpp"

namespace pairgate::cmdline {
namespace {

// gRPC opens descriptors as it is loaded, so main() would be too late.
[[gnu::used,
  gnu::section(".preinit_array")]] void (*const before_libraries)() = prepare_standard_streams;

std::invalid_argument usage(const CLI::App& parser, Text cause) {
  std::string words;
  for (const CLI::App* command = &parser; command;) {
    words += command->get_name() + ' ';
    const auto chosen = command->get_subcommands();
    command = chosen.empty() ? nullptr : chosen.front();
  }
  return std::invalid_argument(cause + "; see " + words + "--help");
}

void add_global_options(const Program& program, Command root, GlobalOptions& global) {
  root.footer(
      "--profile, --server, --insecure, --json and --encoding go before or after the command.\n"
      "Exit status: 0 success; 1 something is invalid, or a row failed; 2 bad usage or\n"
      "unreadable input; 3 the server could not be reached, or refused the call.");
  root.parsed(
      "--profile", "FILE", [&](Text file) { global.client.profile = not_empty(file); },
      "The server's address and CA, and your credential\n(default: $" + program.profile_variable +
          ')');
  root.text(
      "--server", "HOST:PORT", global.client.server,
      "The server's address, or its replicas' with commas\n(default: the profile's; with none, " +
          program.usual_server + ')');
  root.flag("--insecure", global.client.insecure, "Connect in plaintext (loopback only)");
  root.flag("--json", global.json, "Print each result as a line of JSON");
  root.parsed(
      "--encoding", "NAME", [&](Text name) { check_encoding(global.encoding = name); },
      "Of text that has no byte-order mark, such as windows-1252\nor utf-16le (default: UTF-8)");
}

ExitStatus parse_and_run(const Program& program, int argc, char** argv) {
  CLI::App parser(program.description, program.name);
  parser.require_subcommand(0, 1);
  parser.fallthrough();  // global options may follow the command
  Command::Action action;
  GlobalOptions global;
  bool wants_version = false;
  const Command root(parser, action);
  root.flag("--version", wants_version, "Print this program's version");
  add_global_options(program, root, global);
  for (const auto add_commands : program.command_adders) add_commands(root);

  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    parser.exit(request, help);
    Stream::standard_output().write(help.str());
    return ExitStatus::success;
  } catch (const CLI::ParseError& error) {
    throw usage(parser, error.what());
  }
  const bool has_command = !parser.get_subcommands().empty();
  if (wants_version && has_command) throw usage(parser, "this command takes no --version");
  if (wants_version) {
    say(program.name + ' ' + program.version);
    return ExitStatus::success;
  }
  if (!action)
    throw usage(parser,
                "name a command" + (has_command ? "" : ", such as " + program.first_command));

  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
  const char* usual_profile = std::getenv(program.profile_variable.c_str());
  if (global.client.profile.empty() && usual_profile && !global.client.insecure)
    global.client.profile = usual_profile;
  return action(global);
}

}  // namespace

int Program::run(int argc, char** argv) const {
  const auto fail = [&](ExitStatus status, const std::exception& error) {
    std::cerr << name + ": " + printable(error.what()) + '\n';
    return static_cast<int>(status);
  };
  try {
    forbid_core_dumps();  // any command may read a profile
    wire::silence_grpc_log();
    wire::tune_grpc();
    return static_cast<int>(parse_and_run(*this, argc, argv));
  } catch (const ServiceError& error) {
    return fail(ExitStatus::unavailable, error);
  } catch (const KeyListError& error) {
    return fail(ExitStatus::invalid, error);
  } catch (const DecryptionError& error) {
    return fail(ExitStatus::invalid, error);
  } catch (const AgreementError& error) {
    return fail(ExitStatus::invalid, error);
  } catch (const std::exception& error) {
    return fail(ExitStatus::unusable, error);
  }
}

}  // namespace pairgate::cmdline
