#include "serve.hpp"

#include <chrono>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "admin/admin_profile.hpp"
#include "base/hex.hpp"
#include "data_folder.hpp"
#include "service/host.hpp"
#include "service/system.hpp"
#include "services/limits.hpp"
#include "services/operations.hpp"
#include "services/services.hpp"
#include "telemetry/http_endpoint.hpp"
#include "token_upkeep.hpp"
#include "upkeep.hpp"

namespace pairgate::server {
namespace {

using telemetry::Level;

constexpr std::chrono::seconds upkeep_interval{1};

// A kernel that cannot run is a wrong setting, and must stop the start rather than fail each call.
std::string_view checked_kernel() {
  try {
    return kernel_name();
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
}

std::unique_ptr<tls::Certificates> certificates_for(const Settings& settings,
                                                    store::SharedStore* shared,
                                                    keys::KeyRing& keys) {
  if (settings.insecure) return nullptr;
  if (shared) {
    shared->share_authority([&](const std::string& root) {
      keys.load();
      return to_hex<SecretText>(keys.secret_for(root));
    });
  }
  return std::make_unique<tls::Certificates>(settings.data / "tls", settings.tls,
                                             settings.listen.host);
}

auto redemption_counter(telemetry::Metrics& metrics) {
  std::map<RedeemOutcome, std::function<void(double)>> counters;
  for (int number = 1; number <= static_cast<int>(RedeemOutcome::suspended); ++number) {
    const auto outcome = static_cast<RedeemOutcome>(number);
    counters[outcome] = metrics.counter("pairgate_redemptions_total", "Spends, by outcome.",
                                        {{"outcome", std::string(outcome_name(outcome))}});
  }
  return [counters](RedeemOutcome outcome, double count) { counters.at(outcome)(count); };
}

// The parts of a running server, each built on those above it.
class Server {
 public:
  Server(const Settings& settings, store::Store& store, keys::WrappingKey wrapping_key)
      : settings_(settings), store_(store), keys_(store, std::move(wrapping_key)) {
    callers_.load();
    publish_gauges();
    if (settings.metrics_listen)
      http_.emplace(*settings.metrics_listen, metrics_, resources_.problems);
    // It listens before the keys are loaded, so that health checks can say so.
    host_ = std::make_unique<service::Host>(
        settings.listen, certificates_.get(), dispatcher_,
        std::vector{services::caller_service(resources_), services::group_service(resources_),
                    services::ibe_service(resources_), services::info_service(resources_),
                    services::key_service(resources_), services::signing_service(resources_),
                    services::token_service(resources_),
                    services::verification_service(resources_)},
        services::max_request_bytes);
  }

  void run(service::StopSignal& stop) {
    host_->report_serving("pairgate.v1.InfoService", true);
    if (http_) log(Level::info, "metrics", {{"address", http_->address().text()}});
    if (certificates_) {
      upkeep_.up_to_date([&] {
        admin::ensure_admin_profile(settings_.data, host_->address(), *certificates_, callers_);
      });
    }
    if (shared_) shared_->finish_start();
    upkeep_.load_keys();
    dispatcher_.open();
    check_readiness();

    // Standard output carries this one line, for scripts.
    std::cout << "listening on " << host_->address().text() << '\n' << std::flush;
    while (!stop.wait_for(upkeep_interval)) {
      check_readiness();
      token_upkeep_.run();
    }

    log(Level::info, "stopping");
    upkeep_.report_stopping();
    host_->report_stopping();
    dispatcher_.drain(settings_.limits.drain);
  }

 private:
  void check_readiness() {
    const bool ready = upkeep_.check();
    // Verifying needs neither the disk nor, for most callers, a stored key.
    for (const char* service :
         {service::replica_health, "pairgate.v1.GroupService", "pairgate.v1.VerificationService"})
      host_->report_serving(service, shared_ == nullptr || upkeep_.is_in_step());
    if (std::exchange(ready_, ready) == ready) return;
    for (const char* service :
         {"", "pairgate.v1.CallerService", "pairgate.v1.IbeService", "pairgate.v1.KeyService",
          "pairgate.v1.SigningService", "pairgate.v1.TokenService"})
      host_->report_serving(service, ready);
  }

  void publish_gauges() {
    metrics_.gauge("pairgate_build_info", "Always 1.", [] { return 1.0; },
                   {{"version", PAIRGATE_VERSION}, {"kernel", std::string(kernel_name())}});
    metrics_.gauge("pairgate_ready", "1 if the server has no problem, otherwise 0.",
                   [this] { return upkeep_.problems().empty() ? 1.0 : 0.0; });
    metrics_.gauge("pairgate_keys", "Stored keys.",
                   [this] { return static_cast<double>(keys_.size()); });
    metrics_.gauge("pairgate_corrupt_key_versions", "Versions that failed the integrity check.",
                   [this] { return static_cast<double>(keys_.faults().size()); });
    metrics_.gauge("pairgate_suspended_token_keys",
                   "Versions whose redemption a restore has suspended.",
                   [this] { return static_cast<double>(token_upkeep_.suspended()); });
    if (!certificates_) return;
    metrics_.gauge("pairgate_certificate_expiry_timestamp_seconds",
                   "When the server's certificate ends.",
                   [this] { return static_cast<double>(certificates_->expire_time()); });
  }

  const Settings& settings_;
  store::Store& store_;
  store::SharedStore* shared_ = dynamic_cast<store::SharedStore*>(&store_);
  keys::KeyRing keys_;
  callers::Registry callers_{store_, services::operation::all()};
  std::unique_ptr<tls::Certificates> certificates_ = certificates_for(settings_, shared_, keys_);
  telemetry::AuditLog audit_{settings_.audit_file};
  telemetry::Metrics metrics_;
  Upkeep upkeep_{store_, keys_, callers_, audit_, certificates_.get()};
  services::Resources resources_{
      .keys = keys_,
      .ledger = store_,
      .callers = callers_,
      .audit = audit_,
      .certificates = certificates_.get(),
      .threads = settings_.threads,
      .up_to_date = [this](const auto& action) { upkeep_.up_to_date(action); },
      .problems = [this] { return upkeep_.problems(); },
      .now = token_clock(settings_.clock_file),
      .count_merged = metrics_.histogram("pairgate_merged_calls", "Calls in each merged batch.",
                                         {2, 4, 8, 16, 32, 64, 128, 256}),
      .count_issued = metrics_.counter("pairgate_tokens_issued_total", "Tokens that were charged."),
      .count_redeemed = redemption_counter(metrics_)};
  TokenUpkeep token_upkeep_{resources_, ClockWatch(!settings_.clock_file.empty())};
  std::unique_ptr<service::Freshness> freshness_ =
      shared_ ? std::make_unique<service::Freshness>([this] { upkeep_.confirm(*shared_); })
              : nullptr;
  service::WorkerPool pool_{settings_.threads};
  service::Dispatcher dispatcher_{
      pool_,
      {settings_.limits.quick_queue_bytes, settings_.limits.bulk_queue_bytes,
       settings_.limits.stream_queue_bytes, settings_.limits.caller_rate},
      settings_.insecure ? nullptr : &callers_,
      metrics_,
      audit_,
      freshness_.get()};
  std::optional<telemetry::HttpEndpoint> http_;
  std::unique_ptr<service::Host> host_;
  bool ready_ = false;
};

}  // namespace

void serve(const Settings& settings) {
  const std::string_view kernel = checked_kernel();
  service::prepare_data_folder(settings.data);
  const DataLock lock(settings.data);
  const auto store = open_store_of(settings);
  keys::WrappingKey wrapping_key =
      keys::find_wrapping_key(settings.wrapping.key_file, settings.wrapping.passphrase_file,
                              settings.data, !store->is_sealed());
  const bool key_is_exposed = wrapping_key.is_in_data_folder();

  telemetry::start_log(settings.log_level, settings.log_format);
  service::StopSignal stop;
  Server server(settings, *store, std::move(wrapping_key));
  log(Level::info, "starting",
      {{"version", PAIRGATE_VERSION}, {"kernel", kernel}, {"threads", settings.threads}});
  if (key_is_exposed) {
    log(Level::warning,
        "the wrapping key is in the data folder, so a copy of that folder gives away every key; "
        "move it elsewhere and name it with --wrapping-key-file");
  }
  if (!key_is_exposed && std::filesystem::exists(keys::default_key_file(settings.data))) {
    log(Level::warning,
        "an unused wrapping.key is in the data folder, and may open old copies of the keys; move "
        "it away");
  }
  if (settings.insecure)
    log(Level::warning, "with --insecure, every user of this machine can use every key");
  server.run(stop);
}

void reset_admin(const Settings& settings) {
  if (!std::filesystem::is_directory(settings.data / "tls")) {
    throw std::invalid_argument("no server has run with TLS in \"" + settings.data.string() +
                                "\"; its first start makes the administrator's profile");
  }
  const auto store = open_store_of(settings);
  callers::Registry callers(*store, services::operation::all());
  callers.load();
  const tls::Certificates certificates(settings.data / "tls", settings.tls, settings.listen.host);
  admin::reset_admin_profile(settings.data, certificates, callers);
}

}  // namespace pairgate::server
