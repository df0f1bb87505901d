#pragma once

#include "cli/commands.hpp"
#include "simulator/simulator.hpp"

namespace pairgate::toll {

cmdline::ExitStatus run_simulation(const cli::GlobalOptions& global,
                                   const simulator::Options& options);

}  // namespace pairgate::toll
