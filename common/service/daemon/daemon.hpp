// What every server is made of, and how it starts, keeps up and stops.
#pragma once

#include "daemon/problems.hpp"
#include "daemon/settings.hpp"
#include "secrets/vault.hpp"
#include "service/clock_guard.hpp"
#include "service/method.hpp"
#include "service/system.hpp"
#include "telemetry/metrics.hpp"

namespace pairgate::service {

class Host;

class Daemon {
 public:
  // What it needs of a server's database. The functions are set only if replicas share that.
  struct Storage {
    callers::CallerStore& callers;
    std::vector<std::string> operations;  // that a grant may name
    // Gives the folder's CA to the database, or the database's to the folder.
    std::function<void()> share_authority{};
    // Brings what is in memory up to date with the database, or throws. See Freshness.
    std::function<void()> confirm{};
  };

  // What a server adds. No two of the functions are called at once.
  struct Program {
    RpcTable rpcs;
    std::set<std::string> roles{};
    // Once it listens, so that health checks can say that it is starting, and before it takes
    // jobs. Returns lines for standard output.
    std::function<std::string(const wire::Address& bound)> start;
    // Each second. Returns whether the database could be read.
    std::function<bool(Problems&)> check;
    // When the last problem has ended.
    std::function<void()> on_ready = [] { log(telemetry::Level::info, "ready"); };
    // Each second, after the checks, for work that the ready line must not wait for.
    std::function<void()> tend = [] {};
    // On SIGHUP, for files of its own.
    std::function<void()> reload = [] {};
    // Before the calls are drained.
    std::function<void()> stop = [] {};
  };

  // Starts the log, catches the signals, and opens the certificates, the callers and the audit log.
  // The settings must outlast it, as must the vault, which has its key.
  Daemon(const Settings& settings, secrets::Vault& vault, Storage storage);

  // Serves until SIGINT or SIGTERM, and then drains. On SIGHUP it opens logs that have been moved
  // away, and takes up replaced certificates. Throws as offered_services() does, before it
  // listens.
  void run(const Program& program);

  // For Program::start. Does nothing with --insecure.
  void ensure_admin_profile(const wire::Address& bound);

  callers::Registry& callers() { return callers_; }
  // Null with --insecure.
  const tls::Certificates* certificates() const { return certificates_.get(); }
  telemetry::AuditLog& audit() { return audit_; }
  telemetry::Metrics& metrics() { return metrics_; }
  ClockGuard& clock() { return clock_; }
  std::vector<std::string> problems() const { return problems_.current(); }
  // For a call that may have ended a problem, so that the very next one does not report it. The
  // caller must hold no lock.
  void check_problems_again();

 private:
  void keep_up(const Program& program, const std::vector<Service>& services, Host& host);
  void check_certificate();
  void renew_administrator();
  void tend_secrets() const;

  const Settings& settings_;
  secrets::Vault& vault_;
  Storage storage_;
  Signals signals_;
  ClockGuard clock_;
  std::unique_ptr<tls::Certificates> certificates_;
  callers::Registry callers_;
  telemetry::AuditLog audit_;
  telemetry::Metrics metrics_;
  Problems problems_;
  std::mutex upkeep_mutex_;
  std::function<void()> check_;  // set while it serves
  // Set if this process keeps admin.toml.
  std::optional<wire::Address> admin_route_;
  std::optional<tls::ClientCertificate> admin_certificate_;
  std::chrono::steady_clock::time_point next_admin_renewal_;
};

// The first step of serving, before the data folder is otherwise touched.
void prepare_to_serve(const Settings& settings);

// The operator's word that the clock is right. A server may be running.
void trust_clock(const Settings& settings);

}  // namespace pairgate::service
