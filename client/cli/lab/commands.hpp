// The commands of `pairgate lab`.
#pragma once

#include "cli/commands.hpp"

namespace pairgate::cli {

// A choice's name is empty unless it was given.
struct LabOptions {
  std::string file;
  std::string curve;
  std::string a, b;
  std::string pairing, loop, coordinates, denominators, exponentiation;
  std::uint32_t points_seed = 1;
  std::uint32_t rounds = 3;

  std::string family;
  std::uint32_t bits = 0;
  std::uint32_t most_bits = 0;
  std::uint32_t weight = 6;
  std::uint32_t count = 5;
  std::uint32_t tries = 1'000'000;
};

ExitStatus lab_pair(const GlobalOptions& global, const LabOptions& options);
ExitStatus lab_curve(const GlobalOptions& global, const LabOptions& options);
ExitStatus lab_search(const GlobalOptions& global, const LabOptions& options);
ExitStatus lab_compare(const GlobalOptions& global, const LabOptions& options);

}  // namespace pairgate::cli
