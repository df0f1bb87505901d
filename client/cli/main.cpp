#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/output/stream.hpp"
#include "cli/text.hpp"

namespace pairgate::cli {
namespace {

std::string suite_aliases() {
  std::string aliases;
  for (const Suite suite : all_suites())
    aliases.append(aliases.empty() ? "" : ", ").append(suite_alias(suite));
  return aliases;
}

std::string check_suite(const std::string& name) {
  if (parse_suite(name)) return {};
  return excerpt(name) + " is neither a ciphersuite ID nor one of " + suite_aliases();
}

ExitStatus run(int argc, char** argv) {
  CLI::App app("Verifies BLS signatures, on a pairgated server or in this process.", "pairgate");
  app.set_version_flag("--version", "pairgate " PAIRGATE_VERSION);
  app.require_subcommand(0, 1);
  app.fallthrough();  // global options may follow the command
  app.footer(
      "--server, --insecure and --json go before or after the command.\n"
      "Exit status: 0 success; 1 something is invalid; 2 bad usage or unreadable input;\n"
      "3 the server could not be reached, or refused the call.");

  GlobalOptions global;
  app.add_option("--server", global.client.server, "The server's address")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_flag("--insecure", global.client.insecure, "Connect in plaintext (loopback only)");
  app.add_flag("--json", global.json, "Print each result as a line of JSON");

  VerifyOptions options;
  CLI::App* verify_command = app.add_subcommand("verify", "Verify the signatures in a file");
  verify_command
      ->add_option("FILE", options.file,
                   "JSON Lines, a JSON array or CSV, or - for standard input.\n"
                   "Rows have public_key, message and signature, in hex")
      ->type_name("")
      ->required();
  verify_command
      ->add_option("--suite", options.suite,
                   "For rows that name none: a ciphersuite ID, or one of\n" + suite_aliases())
      ->type_name("SUITE")
      ->check(check_suite);
  verify_command->add_flag("--local", options.local, "Verify in this process, with no server");

  const CLI::App* info_command =
      app.add_subcommand("info", "Show the server's version, kernel, suites and limits");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    Stream::standard_output().write(answer.str());
    return ExitStatus::success;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::string(error.what()) + "; see pairgate --help");
  }

  if (verify_command->parsed()) return verify(global, options);
  if (info_command->parsed()) return info(global);
  throw std::invalid_argument("name a command, such as verify; see pairgate --help");
}

// gRPC opens descriptors as it is loaded, so main() would be too late.
[[gnu::used,
  gnu::section(".preinit_array")]] void (*const before_libraries)() = prepare_standard_streams;

int fail(ExitStatus status, const std::exception& error) {
  std::cerr << "pairgate: " + printable(error.what()) + '\n';
  return static_cast<int>(status);
}

}  // namespace
}  // namespace pairgate::cli

int main(int argc, char** argv) {
  namespace cli = pairgate::cli;
  try {
    return static_cast<int>(cli::run(argc, argv));
  } catch (const pairgate::ServiceError& error) {
    return cli::fail(cli::ExitStatus::unavailable, error);
  } catch (const std::exception& error) {
    return cli::fail(cli::ExitStatus::unusable, error);
  }
}
