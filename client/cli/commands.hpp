// The commands of `pairgate`. Each file adds its own, with their options, to the program.
#pragma once

#include "options/command.hpp"
#include "pairgate/client.hpp"

namespace pairgate::cli {

using namespace cmdline;

void add_verify_command(Command program);
void add_sign_command(Command program);
void add_combine_command(Command program);
void add_group_command(Command program);
void add_load_command(Command program);
void add_token_commands(Command program);
void add_ibe_commands(Command program);
void add_timelock_commands(Command program);
void add_agree_command(Command program);
void add_lab_commands(Command program);
void add_key_commands(Command program);
void add_caller_commands(Command program);
void add_info_command(Command program);

// The FILE of a command that reads rows, which have `fields`.
void add_rows_argument(Command command, std::string& file, Text fields);

// For the help.
std::string suite_aliases();
// Throws std::invalid_argument.
Suite suite_in(Text name);

}  // namespace pairgate::cli
