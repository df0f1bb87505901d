#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <csignal>
#include <iostream>
#include <stdexcept>

#include "options.hpp"
#include "pairgate/bls.hpp"
#include "runtime/system.hpp"
#include "services/limits.hpp"
#include "services/services.hpp"

namespace pairgate::server {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;
constexpr std::chrono::seconds drain_patience{5};

// A kernel that cannot run is a wrong setting, and must stop the start rather than fail each call.
std::string_view checked_kernel() {
  try {
    return kernel_name();
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
}

void serve(const Options& options) {
  const std::string_view kernel = checked_kernel();
  runtime::prepare_data_folder(options.data);

  // Standard output carries one line, for scripts. Its reader may leave once it has that line.
  spdlog::set_default_logger(spdlog::stderr_logger_mt("pairgated"));
  std::signal(SIGPIPE, SIG_IGN);
  runtime::StopSignal stop;

  runtime::WorkerPool pool(options.threads);
  runtime::Dispatcher dispatcher(pool, {});
  runtime::Host host(
      options.listen,
      {services::info_service(pool), services::verification_service(pool, dispatcher)},
      services::max_request_bytes);

  spdlog::info("version {}, kernel {}, threads {}", PAIRGATE_VERSION, kernel, options.threads);
  std::cout << "listening on " << host.address().text() << '\n' << std::flush;
  stop.wait();
  spdlog::info("stopping");
  host.report_stopping();
  dispatcher.drain(drain_patience);
}

int fail(const std::exception& error, int status) {
  std::cerr << "pairgated: " << error.what() << '\n';
  return status;
}

}  // namespace
}  // namespace pairgate::server

int main(int argc, char** argv) {
  using namespace pairgate::server;
  try {
    if (const auto options = parse_options(argc, argv)) serve(*options);
    return 0;
  } catch (const std::invalid_argument& error) {
    return fail(error, exit_bad_usage);
  } catch (const std::exception& error) {
    return fail(error, exit_failed);
  }
}
