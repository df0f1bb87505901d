#include "toll_api/upkeep.hpp"

#include <fstream>

#include "toll_api/lost_changes.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/setback.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr Seconds clocks_may_differ = 5 * minute;
constexpr std::chrono::seconds key_check_gap{3};

Seconds steady_seconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::seconds>(now).count();
}

// The toll redeems nothing, and a call of its own would have failed had its credential been held.
// Such problems are known by the commands that end them.
bool spares_the_toll(const std::string& problem) {
  return problem.find("token resume") != std::string::npos ||
         problem.find("caller confirm") != std::string::npos;
}

}  // namespace

Upkeep::Upkeep(const Settings& settings, service::Daemon& daemon, Context& context,
               std::function<void()> load_callers)
    : settings_(settings),
      daemon_(daemon),
      context_(context),
      load_callers_(std::move(load_callers)) {
  telemetry::Metrics& metrics = daemon_.metrics();
  metrics.gauge("pairgate_toll_quarantined_readers", "Readers that accuse nobody.",
                [this] { return static_cast<double>(quarantined_.load()); });
  metrics.gauge("pairgate_toll_recovering", "1 from a setback until `recovery end`, otherwise 0.",
                [this] { return is_recovering_ ? 1.0 : 0.0; });
  metrics.gauge("pairgate_toll_damaged",
                "1 if the books or the sightings are damaged, otherwise 0.",
                [this] { return context_.scrubber.damage() ? 1.0 : 0.0; });
  metrics.gauge("pairgate_toll_periods_without_keys", "Periods whose keys pairgated lacks.",
                [this] { return static_cast<double>(context_.keys.problems().size()); });
}

void Upkeep::start() {
  read_database_clock();
  try {
    // Before the scrubber reads, which would keep the old pages in the log.
    if (settings_.database.empty()) seal_old_codes();
  } catch (const std::runtime_error& error) {
    context_.scrubber.consider(error);  // check() tries again, and says why it fails
  }
  if (!context_.scrubber.finds_sound() && context_.scrubber.damage()) return;
  context_.schedule();
  follow_recovery();
}

void Upkeep::seal_old_codes() {
  if (!has_sealed_codes_) seal_codes(context_.store, *context_.codes);
  has_sealed_codes_ = true;
}

void Upkeep::read_database_clock() {
  if (!settings_.clock_file.empty()) return;
  if (const auto time = context_.store.database_time()) database_offset_ = *time - steady_seconds();
}

Seconds Upkeep::clock_lead() const {
  if (database_offset_ == 0) return 0;
  const Seconds lead = context_.clock() - (steady_seconds() + database_offset_);
  return std::abs(lead) > clocks_may_differ ? lead : 0;
}

// A new replica remembers nothing, so the database's clock must agree too.
std::optional<Seconds> Upkeep::doubts_clock() const {
  const service::ClockGuard::Reading reading = daemon_.clock().read();
  const Seconds lead = clock_lead();
  if (reading.is_trusted() && lead == 0) return std::nullopt;
  return std::min<Seconds>(reading.passed.time_since_epoch().count(),
                           reading.now.time_since_epoch().count() - lead);
}

// Each process has an audit log, and each machine a journal, of its own.
void Upkeep::add_own_knowledge() {
  const Recovery recovery = context_.store.read(last_recovery);
  std::ifstream audit_log(settings_.audit_file);
  const std::vector<v1::Finding> lost =
      lost_changes(audit_log, recovery.reached_milliseconds, recovery.noticed_milliseconds);
  const auto add = [&](Transaction db) {
    if (!recovery.has_whole_journal) apply_journal(db, context_.clock());
    for (const v1::Finding& each : lost)
      report(db, {each.kind(), each.subject(), 0, 0, each.detail()}, each.time());
  };
  context_.store.write(everything, add, Store::Use::long_write);
  daemon_.callers().load();
}

void Upkeep::follow_recovery() {
  for (const std::string& cause : context_.store.take_found_setbacks()) {
    log(telemetry::Level::warning, "a recovery has begun", {{"cause", cause}});
    daemon_.audit().record_later({.method = "Setback", .outcome = "ok", .detail = cause});
  }
  const Recovery recovery = context_.store.read(last_recovery);
  is_recovering_ = recovery.is_on();
  recovery_cause_ = recovery.cause;
  if (!recovery.is_on() || recovery.epoch == known_epoch_) return;
  add_own_knowledge();
  known_epoch_ = recovery.epoch;
}

void Upkeep::check_keys() {
  const auto now = std::chrono::steady_clock::now();
  if (keys_checked_ && now - *keys_checked_ < key_check_gap && context_.keys.problems().empty())
    return;
  context_.keys.check(context_.store, *context_.schedule(), context_.clock());
  keys_checked_ = now;
}

void Upkeep::check_signer(service::Problems& problems, bool has_books) {
  problems.check("pairgated cannot be reached, or is not ready", [&] {
    try {
      const ServerInfo info = context_.signer.with_timeout(std::chrono::seconds(2)).server_info();
      if (has_books) check_keys();
      const auto fault = std::ranges::find_if_not(info.problems, spares_the_toll);
      if (fault != info.problems.end()) throw std::runtime_error(*fault);
    } catch (const ServiceError& error) {
      keys_checked_.reset();  // it may come back restored
      if (error.reason() != "CREDENTIAL_HELD") throw;
      problems.add(
          "pairgated holds the toll's credential, as its database has gone back in time: its "
          "administrator must run `pairgate caller confirm NAME`, with the toll's caller",
          error.what());
    }
  });
  for (const std::string& each : context_.keys.problems())
    problems.add(each, "it may have been restored to an older backup");
}

bool Upkeep::check(service::Problems& problems) {
  bool is_reachable = false;
  bool is_usable = false;
  problems.check("the database cannot be used", [&] {
    try {
      context_.store.notice_setbacks();
      load_callers_();
      is_reachable = true;
      read_database_clock();
      follow_recovery();
      quarantined_ = bookkeeper_.quarantined_readers();
      if (!daemon_.clock().read().has_jumped) bookkeeper_.run();
      is_usable = true;
    } catch (const std::exception& error) {
      context_.scrubber.consider(error);
      throw;
    }
  });
  if (const auto damage = context_.scrubber.damage())
    problems.add(*damage, "no bill is made from damaged records");
  if (const auto problem = context_.store.progress_problem())
    problems.add(*problem, "a setback might go unnoticed");
  if (clock_lead() != 0) {
    problems.add("this machine's clock and the database's differ: set the wrong one right",
                 "it is " + std::to_string(clock_lead()) + " s ahead of the database's");
  }
  if (is_recovering_) {
    problems.add(recovery_problem(recovery_cause_),
                 "until then it charges no deadline, closes no period and announces nothing");
  }
  if (is_usable)
    problems.check("older enrolment codes cannot yet be sealed", [&] { seal_old_codes(); });
  check_signer(problems, is_usable);
  return is_reachable;
}

}  // namespace pairgate::toll::backend
