#include "daemon/daemon.hpp"

#include <ctime>
#include <iostream>

#include "admin/admin_profile.hpp"
#include "base/lock.hpp"
#include "base/time.hpp"
#include "service/host.hpp"
#include "telemetry/http_endpoint.hpp"

namespace pairgate::service {
namespace {

using telemetry::Level;

constexpr std::chrono::seconds upkeep_interval{1};

std::unique_ptr<tls::Certificates> start_log_and_tls(const Settings& settings,
                                                     const Daemon::Storage& storage) {
  telemetry::start_log(settings.log_level, settings.log_format);
  if (settings.insecure) return nullptr;
  if (storage.share_authority) storage.share_authority();
  return std::make_unique<tls::Certificates>(settings.data / "tls", settings.tls,
                                             settings.listen.host);
}

// Every start leaves an audit log.
ClockGuard clock_of(const Settings& settings) {
  if (!settings.clock_file.empty()) return ClockGuard(settings.clock_file);
  return {settings.data, !std::filesystem::exists(settings.audit_file)};
}

}  // namespace

Daemon::Daemon(const Settings& settings, Storage storage)
    : settings_(settings),
      storage_(std::move(storage)),
      clock_(clock_of(settings)),
      certificates_(start_log_and_tls(settings, storage_)),
      callers_(storage_.callers, storage_.operations),
      audit_(settings.audit_file) {
  if (certificates_) {
    callers_.trust_administrator(
        [this] { return admin::own_credential(settings_.data, *certificates_); });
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
  if (certificates_) admin::ensure_admin_profile(settings_.data, bound, *certificates_, callers_);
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
  dispatcher.open();
  keep_up(program, services, host);
  // Standard output carries only these lines, for scripts.
  std::cout << "listening on " << host.address().text() << '\n' << more_lines << std::flush;
  while (!stop_.wait_for(upkeep_interval)) {
    keep_up(program, services, host);
    program.tend();
  }

  log(Level::info, "stopping");
  program.stop();
  problems_.report_stopping();
  host.report_stopping();
  dispatcher.drain(settings_.limits.drain);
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

void trust_clock(const Settings& settings) {
  if (!std::filesystem::exists(settings.data / ClockGuard::memory_name))
    throw std::invalid_argument("no server has run on the real clock in " + quoted(settings.data));
  ClockGuard clock(settings.data, false);
  clock.trust();
  std::cout << "The server now trusts this machine's clock, which shows "
            << utc_time(clock.read().now.time_since_epoch().count()) << ".\n";
}

void reset_admin(const Settings& settings,
                 const std::function<callers::CallerStore&()>& open_store) {
  if (!std::filesystem::is_directory(settings.data / "tls")) {
    throw std::invalid_argument("no server has run with TLS in " + quoted(settings.data) +
                                "; its first start makes the administrator's profile");
  }
  callers::Registry callers(open_store(), {});
  callers.load();
  const tls::Certificates certificates(settings.data / "tls", settings.tls, "");
  admin::reset_admin_profile(settings.data, certificates, callers);
}

}  // namespace pairgate::service
