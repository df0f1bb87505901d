#include "base/text.hpp"
#include "cli/commands.hpp"
#include "options/program.hpp"

namespace pairgate::cli {

void add_rows_argument(Command command, std::string& file, Text fields) {
  command.argument(
      "FILE", file,
      "JSON Lines, a JSON array or CSV, or - for standard input.\nRows have " + fields);
}

std::string suite_aliases() {
  std::string aliases;
  for (const Suite suite : all_suites()) {
    if (suite_curve(suite) == "bls12-381" || suite == Suite::rsa)
      aliases.append(suite_alias(suite)).append(", ");
  }
  return aliases + "the same but rsa after alt-bn128- or bls24-509-, and alt-bn128-keccak";
}

Suite suite_in(Text name) {
  if (const std::optional<Suite> suite = parse_suite(name)) return *suite;
  throw std::invalid_argument(excerpt(name) + " is neither a ciphersuite ID nor one of " +
                              suite_aliases());
}

}  // namespace pairgate::cli

int main(int argc, char** argv) {
  using namespace pairgate::cli;
  const Program program{
      .name = "pairgate",
      .description =
          "BLS signatures, anonymous tokens and identity-based encryption, with pairgated.",
      .version = PAIRGATE_VERSION,
      .profile_variable = "PAIRGATE_PROFILE",
      .usual_server = "127.0.0.1:50051",
      .first_command = "verify",
      .command_adders = {add_verify_command, add_sign_command, add_combine_command,
                         add_group_command, add_load_command, add_token_commands, add_ibe_commands,
                         add_timelock_commands, add_agree_command, add_lab_commands,
                         add_key_commands, add_caller_commands, add_info_command}};
  return program.run(argc, argv);
}
