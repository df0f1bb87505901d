#include "daemon/daemon.hpp"

#include <absl/cleanup/cleanup.h>

#include <ctime>
#include <iostream>

#include "admin/admin_profile.hpp"
#include "base/lock.hpp"
#include "base/time.hpp"
#include "daemon/secret_commands.hpp"
#include "secrets/exposure.hpp"
#include "service/host.hpp"
#include "telemetry/http_endpoint.hpp"
#include "tls/sealing.hpp"

namespace pairgate::service {
namespace {

using telemetry::Level;

constexpr std::chrono::seconds upkeep_interval{1};
constexpr std::chrono::minutes admin_renewal_retry{10};

std::unique_ptr<tls::Certificates> start_log_and_tls(const Settings& settings,
                                                     const secrets::Vault& vault,
                                                     const Daemon::Storage& storage,
                                                     ClockGuard& clock) {
  telemetry::start_log(settings.log_level, settings.log_format);
  if (settings.insecure) return nullptr;
  if (storage.share_authority) storage.share_authority();
  return std::make_unique<tls::Certificates>(settings.data / "tls", settings.tls,
                                             settings.listen.host, vault,
                                             [&clock] { return clock.read().has_jumped; });
}

// Every start leaves an audit log.
ClockGuard clock_of(const Settings& settings) {
  if (!settings.clock_file.empty()) return ClockGuard(settings.clock_file);
  return {settings.data, !std::filesystem::exists(settings.audit_file)};
}

}  // namespace

Daemon::Daemon(const Settings& settings, secrets::Vault& vault, Storage storage)
    : settings_(settings),
      vault_(vault),
      storage_(std::move(storage)),
      clock_(clock_of(settings)),
      certificates_(start_log_and_tls(settings, vault, storage_, clock_)),
      callers_(storage_.callers, storage_.operations),
      audit_(settings.audit_file) {
  if (certificates_) {
    callers_.trust_administrator([this]() -> std::optional<callers::Credential> {
      try {
        // Afresh, since reset-admin may have changed its record.
        return admin::own_credential(vault_of(settings_), *certificates_);
      } catch (const std::invalid_argument&) {
        return std::nullopt;
      }
    });
  }
  callers_.load();
  metrics_.gauge("pairgate_ready", "1 if the server has no problem, otherwise 0.",
                 [this] { return problems().empty() ? 1.0 : 0.0; });
  if (!certificates_) return;
  metrics_.gauge("pairgate_held_credentials", "Credentials that are refused until confirmed.",
                 [this] { return static_cast<double>(callers_.held_credentials()); });
  metrics_.gauge("pairgate_corrupt_callers", "Callers whose records failed the integrity check.",
                 [this] { return static_cast<double>(callers_.corrupt_callers()); });
  metrics_.gauge("pairgate_certificate_expiry_timestamp_seconds",
                 "When the server's certificate ends.",
                 [this] { return static_cast<double>(certificates_->expire_time()); });
}

void Daemon::ensure_admin_profile(const wire::Address& bound) {
  if (!certificates_) return;
  admin::ensure_admin_profile(vault_, bound, *certificates_, callers_);
  admin_route_ = bound;
  admin_certificate_ = admin::own_certificate(vault_);
}

void Daemon::renew_administrator() {
  const auto time = std::chrono::steady_clock::now();
  if (!admin_route_ || !admin_certificate_ || admin::is_in_date(*admin_certificate_) ||
      time < next_admin_renewal_ || clock_.read().has_jumped)
    return;
  next_admin_renewal_ = time + admin_renewal_retry;
  try {
    ensure_admin_profile(*admin_route_);
  } catch (const std::exception& error) {
    log(Level::warning, "cannot renew the administrator's certificate", {{"cause", error.what()}});
  }
}

void Daemon::tend_secrets() const {
  try {
    if (certificates_) tls::mend_seals(settings_.data / "tls", vault_);
  } catch (const std::exception& error) {
    log(Level::warning, "cannot seal the CA's key again", {{"cause", error.what()}});
  }
  if (const auto own = key_given_inside(vault_)) {
    log(Level::warning,
        "the wrapping key is in the data folder, so a copy of that folder opens all that it "
        "seals: move the file elsewhere, and change the setting",
        {{"file", own->string()}});
  }
  if (const std::string exposed = secrets::exposed_in(settings_.data); !exposed.empty()) {
    log(Level::warning,
        "a copy of the data folder gives away secrets: stop the server, and run move-secrets",
        {{"secrets", exposed}, {"command", move_secrets_command(settings_)}});
  } else if (vault_.has_new_key()) {
    log(Level::warning, "the data folder and its backups are not all that must be kept",
        {{"advice", vault_.what_else_to_keep()}});
  }
}

void Daemon::run(const Program& program) {
  const std::vector<Service> services = offered_services(program.rpcs, program.roles);
  // Each part is built on those above it.
  const auto freshness = storage_.confirm ? std::make_unique<Freshness>(storage_.confirm) : nullptr;
  WorkerPool pool(settings_.threads);
  Dispatcher dispatcher(pool, settings_.limits, settings_.insecure ? nullptr : &callers_, metrics_,
                        audit_, freshness.get());
  std::optional<telemetry::HttpEndpoint> http;
  if (settings_.metrics_listen)
    http.emplace(*settings_.metrics_listen, metrics_, [this] { return problems(); });
  Host host(settings_.listen, certificates_.get(), dispatcher, services,
            program.rpcs.max_request_bytes);
  if (http) log(Level::info, "metrics", {{"address", http->address().text()}});

  const std::string more_lines = program.start(host.address());
  tend_secrets();
  std::unique_lock upkeep(upkeep_mutex_);
  check_ = [&] { keep_up(program, services, host); };
  // Also if this throws, since the workers outlive the host.
  absl::Cleanup end_checks = [&] {
    if (!upkeep) upkeep.lock();
    check_ = nullptr;
    upkeep.unlock();
  };
  dispatcher.open();
  check_();
  upkeep.unlock();
  // Standard output carries only these lines, for scripts.
  std::cout << "listening on " << host.address().text() << '\n' << more_lines << std::flush;
  for (Signals::Request request{};
       (request = signals_.wait_for(upkeep_interval)) != Signals::Request::stop;) {
    const std::scoped_lock round(upkeep_mutex_);
    if (request == Signals::Request::reload) {
      telemetry::reopen_log();
      log(Level::info, "SIGHUP: reopening the logs and reloading the certificates");
      program.reload();
    }
    // Every round follows the audit log's name and the certificate's files.
    check_();
    renew_administrator();
    program.tend();
  }

  std::move(end_checks).Invoke();
  log(Level::info, "stopping");
  program.stop();
  problems_.report_stopping();
  host.report_stopping();
  dispatcher.drain(settings_.limits.drain);
}

void Daemon::check_problems_again() {
  if (problems().empty()) return;
  const std::scoped_lock round(upkeep_mutex_);
  if (check_) check_();
}

void Daemon::keep_up(const Program& program, const std::vector<Service>& services, Host& host) {
  const bool was_ready = problems().empty();
  clock_.tend();
  if (clock_.read().has_jumped) {
    problems_.add(
        "the clock has jumped: set it right, or if it is right, run trust-clock",
        "nothing irreversible is done by it until then, or until it has held for an hour");
  }
  // A lone server's memory is as good as its database. A replica's may be stale.
  const bool is_in_step = program.check(problems_) || !storage_.confirm;
  if (const auto cause = audit_.maintain())
    problems_.add("the audit log cannot be written", *cause);
  if (const auto cause = host.accept_fault())
    problems_.add("the server cannot accept connections", *cause);
  if (certificates_) check_certificate();
  if (!settings_.insecure) {
    callers_.reinstate_administrator();
    for (const auto& [text, cause] : callers_.problems()) problems_.add(text, cause);
  }
  problems_.publish();

  const bool is_ready = problems().empty();
  if (is_ready && !was_ready) program.on_ready();
  host.report_serving(replica_health, is_in_step);
  for (const Service& service : services) {
    if (service.needs == Service::Needs::nothing) continue;
    host.report_serving(service.name,
                        service.needs == Service::Needs::database ? is_in_step : is_ready);
  }
  host.report_serving("", is_ready);
}

void Daemon::check_certificate() {
  problems_.check("the server's certificate cannot be renewed", [this] {
    // Several processes may share the folder. If another has it, the next round will do.
    if (const auto lock = FileLock::try_folder(settings_.data)) certificates_->refresh();
  });
  if (certificates_->expire_time() > std::time(nullptr)) return;
  problems_.add("the server's certificate has expired",
                "replace the file in tls.certificate or --tls-cert");
}

void prepare_to_serve(const Settings& settings) {
  hold_hangups();
  prepare_data_folder(settings.data);
  if (settings.clock_file.empty()) ClockGuard::take_over(settings.data);
}

void trust_clock(const Settings& settings) {
  if (!std::filesystem::exists(settings.data / ClockGuard::memory_name))
    throw std::invalid_argument("no server has run on the real clock in " + quoted(settings.data));
  ClockGuard clock(settings.data, false);
  clock.trust();
  std::cout << "The server now trusts this machine's clock, which shows "
            << utc_time(clock.read().now.time_since_epoch().count()) << ".\n";
}

}  // namespace pairgate::service
