#include "options/program.hpp"
#include "program/commands.hpp"

int main(int argc, char** argv) {
  using namespace pairgate::toll;
  const pairgate::cmdline::Program program{
      .name = "pairgate-toll",
      .description = "Road tolling that bills drivers without tracking them.",
      .version = PAIRGATE_VERSION,
      .profile_variable = "PAIRGATE_TOLL_PROFILE",
      .usual_server = "127.0.0.1:50061",
      .first_command = "simulate",
      .command_adders = {add_simulate_command, add_server_commands, add_operator_commands,
                         add_vehicle_commands, add_reader_command}};
  return program.run(argc, argv);
}
