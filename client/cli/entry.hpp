// The body of main() for a client program. Include it in that one file.
#pragma once

#include <iostream>

#include "base/files.hpp"
#include "base/standard_streams.hpp"
#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "pairgate/agreement.hpp"
#include "pairgate/client.hpp"
#include "wire/tuning.hpp"

namespace pairgate::cli {

// gRPC opens descriptors as it is loaded, so main() would be too late.
[[gnu::used,
  gnu::section(".preinit_array")]] void (*const before_libraries)() = prepare_standard_streams;

// Turns what `run` throws into a message and an exit status.
template <class Run>
int enter(const std::string& program, Run run) {
  const auto fail = [&](cmdline::ExitStatus status, const std::exception& error) {
    std::cerr << program + ": " + printable(error.what()) + '\n';
    return static_cast<int>(status);
  };
  try {
    forbid_core_dumps();  // any command may read a profile
    wire::silence_grpc_log();
    wire::tune_grpc();
    return static_cast<int>(run());
  } catch (const ServiceError& error) {
    return fail(cmdline::ExitStatus::unavailable, error);
  } catch (const KeyListError& error) {
    return fail(cmdline::ExitStatus::invalid, error);
  } catch (const DecryptionError& error) {
    return fail(cmdline::ExitStatus::invalid, error);
  } catch (const AgreementError& error) {
    return fail(cmdline::ExitStatus::invalid, error);
  } catch (const std::exception& error) {
    return fail(cmdline::ExitStatus::unusable, error);
  }
}

}  // namespace pairgate::cli
