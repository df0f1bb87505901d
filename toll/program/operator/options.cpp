#include "program/commands.hpp"

void pairgate::toll::add_operator_commands(cli::options::Program& /*program*/) {}
