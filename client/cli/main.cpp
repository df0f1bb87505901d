#include "cli/command_line.hpp"
#include "cli/entry.hpp"

int main(int argc, char** argv) {
  return pairgate::cli::enter("pairgate", [&] { return pairgate::cli::run(argc, argv); });
}
