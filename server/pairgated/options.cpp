#include "options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <stdexcept>
#include <string>
#include <thread>

#include "runtime/host.hpp"

namespace pairgate::server {
namespace {

constexpr int max_threads = 1024;

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  std::string data;
  std::string listen;
  int threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, max_threads);
  bool insecure = false;

  CLI::App app("Verifies BLS signatures over gRPC.", "pairgated");
  app.set_version_flag("--version", "pairgated " PAIRGATE_VERSION);
  app.add_option("--data", data, "The server's own folder, which is created if missing")
      ->type_name("DIR")
      ->required();
  app.add_option("--listen", listen, "Where to listen; port 0 picks a free port")
      ->type_name("HOST:PORT")
      ->required();
  app.add_option("--threads", threads, "Threads that share a large batch (default: one a core)")
      ->type_name("N")
      ->check(CLI::Range(1, max_threads).description(""));
  app.add_flag("--insecure", insecure, "Plaintext with no caller check, on loopback only");
  app.footer("PAIRGATE_KERNEL forces a kernel: portable, adx or ifma.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(std::string(error.what()) + " (see pairgated --help)");
  }

  const wire::Address address = wire::parse_address(listen);
  if (!insecure) {
    throw std::invalid_argument(
        "this release has no TLS, so it starts only with --insecure, on a loopback address");
  }
  runtime::plaintext_address(address);
  return Options{data, address, static_cast<std::size_t>(threads)};
}

}  // namespace pairgate::server
