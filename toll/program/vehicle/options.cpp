#include "program/commands.hpp"

void pairgate::toll::add_vehicle_commands(cli::options::Program& /*program*/) {}
