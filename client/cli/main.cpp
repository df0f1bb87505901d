#include <iostream>

#include "cli/command_line.hpp"
#include "cli/text.hpp"
#include "files/private_files.hpp"
#include "files/standard_streams.hpp"
#include "pairgate/client.hpp"
#include "sdk/grpc_log.hpp"
#include "wire/tuning.hpp"

namespace pairgate::cli {
namespace {

// gRPC opens descriptors as it is loaded, so main() would be too late.
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_libraries)() =
    files::prepare_standard_streams;

int fail(ExitStatus status, const std::exception& error) {
  std::cerr << "pairgate: " + printable(error.what()) + '\n';
  return static_cast<int>(status);
}

}  // namespace
}  // namespace pairgate::cli

int main(int argc, char** argv) {
  namespace cli = pairgate::cli;
  try {
    pairgate::files::forbid_core_dumps();  // any command may read a profile
    pairgate::sdk::silence_grpc_log();
    pairgate::wire::tune_grpc();
    return static_cast<int>(cli::run(argc, argv));
  } catch (const pairgate::ServiceError& error) {
    return cli::fail(cli::ExitStatus::unavailable, error);
  } catch (const pairgate::KeyListError& error) {
    return cli::fail(cli::ExitStatus::invalid, error);
  } catch (const pairgate::DecryptionError& error) {
    return cli::fail(cli::ExitStatus::invalid, error);
  } catch (const std::exception& error) {
    return cli::fail(cli::ExitStatus::unusable, error);
  }
}
