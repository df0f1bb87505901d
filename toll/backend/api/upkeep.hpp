// What a toll server looks at each second, and the problems that it finds.
#pragma once

#include <atomic>

#include "daemon/daemon.hpp"
#include "toll_api/server.hpp"
#include "toll_rules/bookkeeper.hpp"

namespace pairgate::toll::backend {

class Upkeep {
 public:
  // `load_callers` brings them up to date. The others must outlast it.
  Upkeep(const Settings& settings, service::Daemon& daemon, Context& context,
         std::function<void()> load_callers);

  // Before any call is taken.
  void start();
  // Returns whether the database could be read.
  bool check(service::Problems& problems);

  // For Context::Hooks::doubts_clock, from any thread.
  std::optional<Seconds> doubts_clock() const;

 private:
  void follow_recovery();
  void add_own_knowledge();
  void read_database_clock();
  // How far ours is ahead of the database's, if they disagree.
  Seconds clock_lead() const;
  void seal_old_codes();
  void check_keys();
  void check_signer(service::Problems& problems, bool has_books);

  const Settings& settings_;
  service::Daemon& daemon_;
  Context& context_;
  std::function<void()> load_callers_;
  Bookkeeper bookkeeper_{context_};
  std::string recovery_cause_;
  std::int64_t known_epoch_ = 0;
  bool has_sealed_codes_ = false;
  std::optional<std::chrono::steady_clock::time_point> keys_checked_;
  std::atomic<bool> is_recovering_ = false;
  std::atomic<std::int64_t> quarantined_ = 0;
  // The database's clock less our steady one, or 0 if it has none.
  std::atomic<Seconds> database_offset_ = 0;
};

}  // namespace pairgate::toll::backend
