#include <iostream>
#include <stdexcept>

#include "base/files.hpp"
#include "base/standard_streams.hpp"
#include "maintenance.hpp"
#include "openssl/objects.hpp"
#include "refusal/refusal.hpp"
#include "serve.hpp"
#include "settings.hpp"
#include "wire/tuning.hpp"

namespace pairgate::server {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

void run(const Invocation& invocation) {
  using Command = Invocation::Command;
  switch (invocation.command) {
    case Command::serve:
      serve(invocation.settings);
      break;
    case Command::backup:
      backup(invocation);
      break;
    case Command::restore:
      restore(invocation);
      break;
    case Command::rewrap:
      rewrap(invocation);
      break;
    case Command::reset_admin:
      reset_admin(invocation.settings);
      break;
    case Command::move:
      move_database(invocation);
      break;
    case Command::suspend:
      suspend(invocation.settings);
      break;
  }
}

// gRPC opens descriptors as it is loaded, so main() would be too late.
[[gnu::used,
  gnu::section(".preinit_array")]] void (*const before_libraries)() = prepare_standard_streams;

int fail(const std::exception& error, int status) {
  telemetry::flush_log();
  std::cerr << "pairgated: " << error.what();
  const auto* const refusal = dynamic_cast<const Refusal*>(&error);
  if (refusal != nullptr && refusal->metadata().contains("cause"))
    std::cerr << " (" << refusal->metadata().at("cause") << ')';
  std::cerr << '\n';
  return status;
}

}  // namespace
}  // namespace pairgate::server

int main(int argc, char** argv) {
  using namespace pairgate::server;
  try {
    pairgate::openssl::wipe_what_it_frees();
    pairgate::forbid_core_dumps();
    pairgate::wire::tune_grpc();
    if (const auto invocation = parse_invocation(argc, argv)) run(*invocation);
    pairgate::telemetry::flush_log();
    return 0;
  } catch (const std::invalid_argument& error) {
    return fail(error, exit_bad_usage);
  } catch (const std::exception& error) {
    return fail(error, exit_failed);
  }
}
