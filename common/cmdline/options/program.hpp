#pragma once

#include "options/command.hpp"

namespace pairgate::cmdline {

// A client program.
struct Program {
  std::string name;
  std::string description;
  std::string version;
  std::string profile_variable;
  std::string usual_server;
  std::string first_command;  // to suggest
  std::vector<void (*)(Command)> command_adders;

  // The body of main(): runs the command that the arguments name, and turns what it throws into a
  // message and an exit status.
  int run(int argc, char** argv) const;
};

}  // namespace pairgate::cmdline
