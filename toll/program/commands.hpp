// Each group of commands adds itself, with its options, to the program.
#pragma once

#include "options/command.hpp"

namespace pairgate::toll {

using cmdline::Command;

void add_simulate_command(Command program);
void add_server_commands(Command program);
void add_operator_commands(Command program);
void add_vehicle_commands(Command program);
void add_reader_command(Command program);

}  // namespace pairgate::toll
