#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/entry.hpp"
#include "program/commands.hpp"

int main(int argc, char** argv) {
  using namespace pairgate;
  return cli::enter("pairgate-toll", [&] {
    cli::options::Program program(
        {"pairgate-toll", "Road tolling that bills drivers without tracking them.",
         PAIRGATE_VERSION, "PAIRGATE_TOLL_PROFILE", "127.0.0.1:50061", "simulate"});
    toll::add_simulate_command(program);
    toll::add_server_commands(program);
    toll::add_operator_commands(program);
    toll::add_vehicle_commands(program);
    toll::add_reader_command(program);
    return program.run(argc, argv);
  });
}
