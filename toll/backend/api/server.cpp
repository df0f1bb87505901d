#include "toll_api/server.hpp"

#include "base/hex.hpp"
#include "daemon/daemon.hpp"
#include "openssl/random.hpp"
#include "openssl/sha256.hpp"
#include "tls/names.hpp"
#include "toll_api/deployment.hpp"
#include "toll_api/rpc_table.hpp"
#include "toll_api/secrets.hpp"
#include "toll_api/upkeep.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {
namespace {

using namespace std::chrono_literals;

// A worker that waits out an outage helps nobody: the caller is told to come back.
ClientOptions impatient(ClientOptions options) {
  options.retry_timeout = 1s;
  options.request_timeout = 2min;
  return options;
}

// The parts of a running server, each built on those above it.
class Server {
 public:
  explicit Server(const Settings& settings) : settings_(settings) {
    context_.has_simulated_clock = !settings.clock_file.empty();
    context_.codes = &secrets_.codes();
    deployment_.store().time_write = metrics_.histogram("pairgate_toll_write_seconds",
                                                        "How long each write kept all others out.",
                                                        {0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3});
    upkeep_.start();
  }

  void run(const StartConsole& start_console) {
    daemon_.run({.rpcs = rpc_table(context_, daemon_.audit(), settings_.rates, settings_.threads),
                 .roles = settings_.roles,
                 .start = [&](const wire::Address& bound) { return start(bound, start_console); },
                 .check = [this](service::Problems& problems) { return upkeep_.check(problems); },
                 .reload = [this] { console_.reload(); },
                 .stop = [this] { console_.handle.reset(); }});
  }

 private:
  service::Daemon::Storage storage() {
    if (!deployment_.shared()) return {table_, {}};
    return {table_,
            {},
            [this] { deployment_.share_authority(secrets_.vault()); },
            [this] { confirm_callers(); }};
  }

  std::string start(const wire::Address& bound, const StartConsole& start_console) {
    // The profiles lead to where vehicles enrol.
    if (settings_.roles.contains("registration") || daemon_.callers().list("", 1).empty())
      daemon_.ensure_admin_profile(bound);
    if (start_console)
      console_ = start_console(admit_console(bound), console_password_file(secrets_.vault()));
    deployment_.finish_start();
    if (!secrets_.loss().empty()) {
      log(telemetry::Level::warning,
          "a new wrapping key was made: older enrolment codes still enrol, but cannot be shown",
          {{"cause", secrets_.loss()}});
    }
    if (settings_.insecure)
      log(telemetry::Level::warning, "with --insecure, every user of this machine is an operator");
    return start_console ? "console on " + console_.url + '\n' : "";
  }

  // With a credential that no other process knows.
  ClientOptions admit_console(wire::Address address) {
    if (tls::is_wildcard_address(address.host)) address.host = "127.0.0.1";
    ClientOptions options{.server = address.text(), .insecure = settings_.insecure};
    if (!daemon_.certificates()) return options;
    Wiped<Digest> random;
    openssl::fill_random(random.value);
    options.api_key = to_hex(random.value);
    const tls::Trust trust = daemon_.certificates()->trust(address.host);
    options.ca = trust.ca;
    options.server_name = trust.server_name;
    table_.admit_console(openssl::Sha256().add(view_of(options.api_key)).finish());
    daemon_.callers().load();
    return options;
  }

  void confirm_callers() {
    const std::int64_t revision = deployment_.shared()->revision();
    const std::scoped_lock lock(confirming_);
    if (revision == confirmed_) return;
    daemon_.callers().load();
    confirmed_ = revision;
  }

  void load_callers() { deployment_.shared() ? confirm_callers() : daemon_.callers().load(); }

  const Settings& settings_;
  Secrets secrets_{settings_};
  Deployment deployment_{settings_};
  CallerTable table_{deployment_.store()};
  service::Daemon daemon_{settings_, secrets_.vault(), storage()};
  telemetry::Metrics& metrics_ = daemon_.metrics();
  Context context_{
      deployment_.store(), Client(impatient(settings_.signer)),
      [this] { return daemon_.clock().read().now.time_since_epoch().count(); },
      Context::Hooks{
          [this](Seconds /*time*/) { return !daemon_.clock().read().has_jumped; },
          [this] { daemon_.callers().load(); }, [this] { return daemon_.problems(); },
          [this] { return daemon_.certificates() ? daemon_.certificates()->expire_time() : 0; },
          metrics_.counter("pairgate_toll_tokens_issued_total", "Tokens that were charged."),
          metrics_.counter("pairgate_toll_tokens_returned_total", "Tokens that came back."),
          metrics_.counter("pairgate_toll_sightings_total", "Valid broadcasts that were taken."),
          [this] { return upkeep_.doubts_clock(); }, [this] { daemon_.check_problems_again(); }}};
  Upkeep upkeep_{settings_, daemon_, context_, [this] { load_callers(); }};
  std::mutex confirming_;
  std::optional<std::int64_t> confirmed_;
  RunningConsole console_;
};

}  // namespace

void serve(const Settings& settings, const StartConsole& start_console) {
  service::prepare_to_serve(settings);
  Server(settings).run(start_console);
  telemetry::flush_log();
}

}  // namespace pairgate::toll::backend
