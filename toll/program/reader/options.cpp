#include "program/commands.hpp"

void pairgate::toll::add_reader_command(cli::options::Program& /*program*/) {}
