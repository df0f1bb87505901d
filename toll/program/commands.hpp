// Each group of commands adds itself to the command line.
#pragma once

#include "cli/options/program.hpp"

namespace pairgate::toll {

void add_server_commands(cli::options::Program& program);
void add_operator_commands(cli::options::Program& program);
void add_vehicle_commands(cli::options::Program& program);
void add_reader_command(cli::options::Program& program);
void add_simulate_command(cli::options::Program& program);

}  // namespace pairgate::toll
