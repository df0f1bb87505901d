#pragma once

#include "cmdline/errors.hpp"

namespace pairgate::cli {

// Runs the command that the arguments name. It throws as commands.hpp describes.
cmdline::ExitStatus run(int argc, char** argv);

}  // namespace pairgate::cli
