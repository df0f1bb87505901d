#include <stdexcept>

#include "base/hex.hpp"
#include "commands.hpp"
#include "daemon/daemon.hpp"
#include "daemon/secret_commands.hpp"
#include "data_folder.hpp"
#include "kept_authority.hpp"
#include "records.hpp"
#include "server_key.hpp"
#include "services/operations.hpp"
#include "setback_watch.hpp"
#include "token_upkeep.hpp"

namespace pairgate::server {
namespace {

using telemetry::Level;

// A kernel that cannot run is a wrong setting, and must stop the start rather than fail each call.
void check_kernel() {
  try {
    kernel_name();
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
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

// Once the ring has shown that the key is right.
secrets::Vault& opened(const Settings& settings, secrets::Vault& vault,
                       const keys::WrappingKey& key, keys::KeyRing& ring) {
  refuse_planted_authority(settings, ring);
  vault.use(key);
  give_spare(vault, ring);
  return vault;
}

// The parts of a running server, each built on those above it.
class Server {
 public:
  Server(const Settings& settings, store::Store& store, secrets::Vault& vault,
         const keys::WrappingKey& wrapping_key)
      : settings_(settings),
        store_(store),
        keys_(store, wrapping_key),
        vault_(opened(settings, vault, wrapping_key, keys_)) {
    metrics_.gauge("pairgate_build_info", "Always 1.", [] { return 1.0; },
                   {{"version", PAIRGATE_VERSION}, {"kernel", std::string(kernel_name())}});
    metrics_.gauge("pairgate_keys", "Stored keys.",
                   [this] { return static_cast<double>(keys_.size()); });
    metrics_.gauge("pairgate_corrupt_key_versions", "Versions that failed the integrity check.",
                   [this] { return static_cast<double>(keys_.faults().size()); });
  }

  void run() {
    daemon_.run({.rpcs = services::rpc_table(resources_),
                 .start = [this](const wire::Address& bound) { return start(bound); },
                 .check = [this](service::Problems& problems) { return check(problems); },
                 .on_ready = [this] { log(Level::info, "ready", {{"keys", keys_.size()}}); },
                 .tend = [this] { token_upkeep_.run(); },
                 .stop = [this] { store_.scrub().stop(); }});
  }

 private:
  service::Daemon::Storage storage() {
    if (!shared_) return {store_, services::operation::all()};
    const auto passphrase = [this](const std::string& root) {
      keys_.load();
      return to_hex<SecretText>(keys_.secret_for(root));
    };
    return {store_, services::operation::all(),
            [this, passphrase] { shared_->share_authority({passphrase, vault_}); },
            [this] { records_.confirm(*shared_); }};
  }

  bool check(service::Problems& problems) {
    const bool is_in_step = records_.check(problems);
    // A PostgreSQL that is away would cost a second timeout.
    if (is_in_step || !shared_) setbacks_.check(problems);
    return is_in_step;
  }

  std::optional<std::chrono::sys_seconds> passed_if_in_doubt() {
    const service::ClockGuard::Reading time = daemon_.clock().read();
    // With nothing remembered, as just after an upgrade, nothing speaks against the clock.
    const bool is_remembered = time.passed.time_since_epoch() > std::chrono::years(1);
    if (time.has_jumped || (is_remembered && !time.is_trusted())) return time.passed;
    return std::nullopt;
  }

  std::string start(const wire::Address& bound) {
    log(Level::info, "starting",
        {{"version", PAIRGATE_VERSION}, {"kernel", kernel_name()}, {"threads", settings_.threads}});
    if (settings_.insecure) {
      log(Level::warning, "with --insecure, every user of this machine can use every key");
    } else {
      records_.up_to_date([&] { daemon_.ensure_admin_profile(bound); });
    }
    if (shared_) shared_->finish_start();
    records_.load_keys();
    if (!settings_.insecure) keep_authority(settings_, keys_);
    store_.scrub().start();
    // So that a small database that is damaged is never called ready.
    store_.scrub().await_clearance(std::chrono::milliseconds(250));
    return "";
  }

  const Settings& settings_;
  store::Store& store_;
  store::SharedStore* shared_ = dynamic_cast<store::SharedStore*>(&store_);
  keys::KeyRing keys_;
  secrets::Vault& vault_;
  service::Daemon daemon_{settings_, vault_, storage()};
  telemetry::Metrics& metrics_ = daemon_.metrics();
  Records records_{store_, keys_, daemon_.callers()};
  SetbackWatch setbacks_{store_, daemon_.audit(), metrics_};
  services::Resources resources_{
      .keys = keys_,
      .ledger = store_,
      .callers = daemon_.callers(),
      .audit = daemon_.audit(),
      .certificates = daemon_.certificates(),
      .threads = settings_.threads,
      .up_to_date = [this](const auto& action) { records_.up_to_date(action); },
      .problems = [this] { return daemon_.problems(); },
      .check_problems_again = [this] { daemon_.check_problems_again(); },
      .now = [this] { return daemon_.clock().read().now; },
      .passed_if_in_doubt = [this] { return passed_if_in_doubt(); },
      .count_merged = metrics_.histogram("pairgate_merged_calls", "Calls in each merged batch.",
                                         {2, 4, 8, 16, 32, 64, 128, 256}),
      .count_issued = metrics_.counter("pairgate_tokens_issued_total", "Tokens that were charged."),
      .count_redeemed = redemption_counter(metrics_)};
  TokenUpkeep token_upkeep_{resources_, daemon_.clock()};
};

}  // namespace

void serve(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  check_kernel();
  service::prepare_to_serve(settings);
  const FileLock lock = lock_data(settings);
  const auto store = open_store_of(settings);
  secrets::Vault vault = service::vault_of(settings);
  Server(settings, *store, vault, servers_key(settings, vault, *store)).run();
}

}  // namespace pairgate::server
