#include "toll_api/server.hpp"

#include <iostream>

#include "admin/admin_profile.hpp"
#include "base/clock_file.hpp"
#include "base/hex.hpp"
#include "openssl/random.hpp"
#include "openssl/sha256.hpp"
#include "service/clock_watch.hpp"
#include "service/host.hpp"
#include "service/system.hpp"
#include "telemetry/http_endpoint.hpp"
#include "tls/names.hpp"
#include "toll_api/clock_guard.hpp"
#include "toll_api/deployment.hpp"
#include "toll_api/services.hpp"
#include "toll_api/upkeep.hpp"
#include "toll_rules/bookkeeper.hpp"
#include "toll_store/caller_table.hpp"

namespace pairgate::toll::backend {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using telemetry::Level;

constexpr std::size_t queue_bytes = 128 << 20;

fs::path audit_file(const Settings& settings) {
  std::string name = "audit";
  if (settings.roles != all_roles) {
    for (const std::string& role : settings.roles) name += '-' + role;
  }
  return settings.data / (name + ".jsonl");
}

// A worker that waits out an outage helps nobody: the caller is told to come back.
ClientOptions impatient(ClientOptions options) {
  options.retry_timeout = 1s;
  options.request_timeout = 2min;
  return options;
}

std::unique_ptr<tls::Certificates> certificates_of(Deployment& deployment) {
  deployment.share_authority();
  return deployment.certificates();
}

// The parts of a running server, each built on those above it.
class Server {
 public:
  explicit Server(const Settings& settings) : settings_(settings) {
    callers_.load();
    context_.schedule();
    metrics_.gauge("pairgate_ready", "1 if the server has no problem, otherwise 0.",
                   [this] { return upkeep_.problems().empty() ? 1.0 : 0.0; });
    metrics_.gauge("pairgate_toll_quarantined_readers", "Readers that accuse nobody.",
                   [this] { return static_cast<double>(quarantined_.load()); });
    store_.time_write = metrics_.histogram("pairgate_toll_write_seconds",
                                           "How long each write kept all others out.",
                                           {0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3});
    if (settings.metrics_listen) {
      http_.emplace(*settings.metrics_listen, metrics_, context_.hooks.problems);
      log(Level::info, "metrics", {{"address", http_->address().text()}});
    }
    std::vector<service::Service> services = services_of(context_, audit_, settings.roles);
    for (const service::Service& each : services) service_names_.push_back(each.name);
    host_ = std::make_unique<service::Host>(settings.listen, certificates_.get(), dispatcher_,
                                            std::move(services), max_request_bytes);
    // The profiles lead to where vehicles enrol.
    if (certificates_ && (settings.roles.contains("registration") || callers_.list("", 1).empty()))
      admin::ensure_admin_profile(settings.data, host_->address(), *certificates_, callers_);
    deployment_.finish_start();
  }

  // With a credential that no other process knows.
  ClientOptions admit_companion() {
    wire::Address address = host_->address();
    if (tls::is_wildcard_address(address.host)) address.host = "127.0.0.1";
    ClientOptions options{.server = address.text(), .insecure = settings_.insecure};
    if (!certificates_) return options;
    Wiped<Digest> random;
    openssl::fill_random(random.value);
    options.api_key = to_hex(random.value);
    const tls::Trust trust = certificates_->trust(address.host);
    options.ca = trust.ca;
    options.server_name = trust.server_name;
    table_.admit_console(openssl::Sha256().add(view_of(options.api_key)).finish());
    callers_.load();
    return options;
  }

  void run(service::StopSignal& stop, Companion companion) {
    dispatcher_.open();
    keep_up();
    // Standard output carries only these lines, for scripts.
    std::cout << "listening on " << host_->address().text() << '\n'
              << companion.banner << std::flush;
    while (!stop.wait_for(1s)) keep_up();

    log(Level::info, "stopping");
    companion.keep.reset();
    host_->report_stopping();
    dispatcher_.drain(10s);
  }

 private:
  // A simulated clock is meant to jump.
  bool believes(Seconds time) {
    const auto steady = std::chrono::steady_clock::now().time_since_epoch();
    return !settings_.clock_file.empty() ||
           guard_.believes(time, std::chrono::floor<std::chrono::seconds>(steady).count());
  }

  void confirm_callers() {
    const std::int64_t revision = shared_->revision();
    const std::scoped_lock lock(confirming_);
    if (revision == confirmed_) return;
    callers_.load();
    confirmed_ = revision;
  }

  void keep_up() {
    bool is_reachable = shared_ == nullptr;
    upkeep_.check("the database cannot be used", [&] {
      if (shared_) {
        confirm_callers();
      } else {
        callers_.load();
      }
      is_reachable = true;
      quarantined_ = bookkeeper_.quarantined_readers();
      if (!believes(context_.clock())) return;
      bookkeeper_.run([&](Seconds now) {
        return watch_
            .read(std::chrono::sys_seconds(std::chrono::seconds(now)),
                  std::chrono::steady_clock::now())
            .is_trusted;
      });
    });
    upkeep_.check("the clock has jumped", [&] {
      if (!believes(context_.clock()))
        throw std::runtime_error("set it back; or if it is right, restart or wait an hour");
    });
    upkeep_.check("pairgated cannot be reached, or is not ready", [&] {
      const ServerInfo info = context_.signer.with_timeout(2s).server_info();
      if (!info.problems.empty()) throw std::runtime_error(info.problems.front());
    });
    upkeep_.check("the audit log cannot be written", [&] {
      if (const auto cause = audit_.maintain()) throw std::runtime_error(*cause);
    });
    upkeep_.check("the server's certificate has expired", [&] {
      if (!certificates_) return;
      const FolderLock turn(settings_.data, LOCK_EX);
      certificates_->refresh();
      if (certificates_->expire_time() <= std::time(nullptr))
        throw std::runtime_error("replace the file of --tls-cert");
    });
    for (const std::string& name : service_names_)
      host_->report_serving(name, upkeep_.problems().empty());
    host_->report_serving(service::replica_health, is_reachable);
  }

  const Settings& settings_;
  Deployment deployment_{settings_};
  Store& store_ = deployment_.store();
  PostgresStore* shared_ = deployment_.shared();
  CallerTable table_{store_};
  callers::Registry callers_{table_, {}};
  std::unique_ptr<tls::Certificates> certificates_ = certificates_of(deployment_);
  telemetry::AuditLog audit_{audit_file(settings_)};
  telemetry::Metrics metrics_;
  std::atomic<std::int64_t> quarantined_ = 0;
  Upkeep upkeep_;
  ClockGuard guard_;
  service::ClockWatch watch_{!settings_.clock_file.empty()};
  Context context_{
      store_, Client(impatient(settings_.signer)), clock_in(settings_.clock_file),
      Context::Hooks{
          [this](Seconds time) { return believes(time); }, [this] { callers_.load(); },
          [this] { return upkeep_.problems(); },
          [this] { return certificates_ ? certificates_->expire_time() : 0; },
          metrics_.counter("pairgate_toll_tokens_issued_total", "Tokens that were charged."),
          metrics_.counter("pairgate_toll_tokens_returned_total", "Tokens that came back."),
          metrics_.counter("pairgate_toll_sightings_total", "Valid broadcasts that were taken.")}};
  Bookkeeper bookkeeper_{context_};
  std::mutex confirming_;
  std::optional<std::int64_t> confirmed_;
  std::unique_ptr<service::Freshness> freshness_ =
      shared_ ? std::make_unique<service::Freshness>([this] { confirm_callers(); }) : nullptr;
  service::WorkerPool pool_{settings_.threads};
  service::Dispatcher dispatcher_{pool_,
                                  {queue_bytes, queue_bytes, queue_bytes, 0},
                                  settings_.insecure ? nullptr : &callers_,
                                  metrics_,
                                  audit_,
                                  freshness_.get()};
  std::optional<telemetry::HttpEndpoint> http_;
  std::vector<std::string> service_names_{""};
  std::unique_ptr<service::Host> host_;
};

}  // namespace

void serve(const Settings& settings,
           const std::function<Companion(const ClientOptions&)>& start_companion) {
  if (settings.insecure && !wire::as_loopback(settings.listen))
    throw std::invalid_argument("--insecure is for a loopback address only");
  service::prepare_data_folder(settings.data);
  telemetry::start_log(Level::info, telemetry::LogFormat::json);
  service::StopSignal stop;
  Server server(settings);
  Companion companion = start_companion ? start_companion(server.admit_companion()) : Companion();
  if (settings.insecure)
    log(Level::warning, "with --insecure, every user of this machine is an operator");
  server.run(stop, std::move(companion));
  telemetry::flush_log();
}

}  // namespace pairgate::toll::backend
