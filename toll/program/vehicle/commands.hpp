// The commands of `pairgate-toll vehicle`.
#pragma once

#include "pairgate/toll/vehicle.hpp"
#include "program/commands.hpp"
#include "token_list/head.hpp"

namespace pairgate::toll::driver {

using namespace cmdline;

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
  std::optional<token_list::Head> other_head;

  std::string trip;
  std::string radio = "127.0.0.1:50070";
  std::string camera;
  bool at_once = false;
  bool from_now = false;
};

// Its clock is always set.
VehicleOptions settings(const GlobalOptions& global, const Options& options);

ExitStatus drive(const GlobalOptions& global, const Options& options);

}  // namespace pairgate::toll::driver
