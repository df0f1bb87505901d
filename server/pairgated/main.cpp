#include <iostream>
#include <map>
#include <stdexcept>

#include "base/files.hpp"
#include "base/standard_streams.hpp"
#include "commands.hpp"
#include "daemon/daemon.hpp"
#include "openssl/objects.hpp"
#include "refusal/refusal.hpp"
#include "wire/tuning.hpp"

namespace pairgate::server {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

void trust_clock(const Invocation& invocation) { service::trust_clock(invocation.settings); }

void run(const Invocation& invocation) {
  using Command = Invocation::Command;
  const std::map<Command, void (*)(const Invocation&)> commands{
      {Command::serve, serve},
      {Command::backup, backup},
      {Command::restore, restore},
      {Command::rewrap, rewrap},
      {Command::move_secrets, move_secrets},
      {Command::reset_admin, reset_admin},
      {Command::move, move_database},
      {Command::suspend, suspend},
      {Command::trust_clock, trust_clock}};
  commands.at(invocation.command)(invocation);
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
