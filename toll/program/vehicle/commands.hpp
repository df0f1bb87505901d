// The commands of `pairgate-toll vehicle`.
#pragma once

#include "cli/commands.hpp"
#include "pairgate/toll/vehicle.hpp"

namespace pairgate::toll::driver {

using cli::GlobalOptions;
using cmdline::ExitStatus;

// Text that is empty was not given.
struct Options {
  std::string unit;
  std::string clock_file;
  std::string payment_server;
  std::string secret_file;  // the code or the seed
  std::string period;
  std::uint64_t count = 2400;
  bool is_old_unit_destroyed = false;
  bool is_confirmed = false;
  std::uint64_t case_id = 0;
  std::string objection;

  std::string trip;
  std::string radio = "127.0.0.1:50070";
  std::string camera;
  bool at_once = false;
  bool from_now = false;
};

// Its clock is always set.
VehicleOptions settings(const GlobalOptions& global, const Options& options);

ExitStatus enrol(const GlobalOptions& global, const Options& options);
ExitStatus register_tokens(const GlobalOptions& global, const Options& options);
ExitStatus top_up(const GlobalOptions& global, const Options& options);
ExitStatus drive(const GlobalOptions& global, const Options& options);
ExitStatus show_usage(const GlobalOptions& global, const Options& options);
ExitStatus settle(const GlobalOptions& global, const Options& options);
ExitStatus show_statement(const GlobalOptions& global, const Options& options);
ExitStatus show_cases(const GlobalOptions& global, const Options& options);
ExitStatus contest(const GlobalOptions& global, const Options& options);
ExitStatus show_seed(const GlobalOptions& global, const Options& options);
ExitStatus restore(const GlobalOptions& global, const Options& options);
ExitStatus surrender(const GlobalOptions& global, const Options& options);
ExitStatus show_head(const GlobalOptions& global, const Options& options);

}  // namespace pairgate::toll::driver
