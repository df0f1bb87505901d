#include "program/commands.hpp"

void pairgate::toll::add_server_commands(cli::options::Program& /*program*/) {}
