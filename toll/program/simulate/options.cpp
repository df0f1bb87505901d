#include "program/commands.hpp"

void pairgate::toll::add_simulate_command(cli::options::Program& /*program*/) {}
