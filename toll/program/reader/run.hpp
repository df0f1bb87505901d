#pragma once

#include "cli/commands.hpp"

namespace pairgate::toll::roadside {

struct RunOptions {
  std::string name;
  std::string folder;
  std::string position;
  std::string camera;
  std::string radio = "127.0.0.1:50070";
  std::string clock_file;
};

cmdline::ExitStatus run(const cli::GlobalOptions& global, const RunOptions& options);

}  // namespace pairgate::toll::roadside
