// Changes to keys and callers run alone. Spends run side by side, and charges one after another.
#include <atomic>
#include <mutex>

#include "deployment/postgres.hpp"
#include "keys/key.hpp"
#include "store/caller_keeper.hpp"
#include "store/caller_tables.hpp"
#include "store/change_log.hpp"
#include "store/copies.hpp"
#include "store/failures.hpp"
#include "store/store.hpp"

namespace pairgate::store {
namespace {

using postgres::Purpose;
using sql::Access;
using sql::Database;

constexpr std::size_t request_connections = 4;
constexpr std::size_t check_connections = 2;

std::string place_of(Database& database) {
  sql::Statement row(
      database, "SELECT system_identifier || '/' || current_database() FROM pg_control_system()");
  return row.next() ? row.text(0) : "";
}

class PostgresStore final : public SharedStore {
 public:
  PostgresStore(const std::string& url, const std::filesystem::path& data_folder,
                const std::filesystem::path& state)
      : url_(url),
        moved_file_(database_file("", data_folder)),
        start_(std::in_place, url, postgres_schema(), data_folder, moved_file_),
        requests_(url, postgres_schema(), Purpose::requests, request_connections),
        checks_(url, postgres_schema(), Purpose::checks, check_connections),
        scrubs_(url, postgres_schema(), Purpose::requests, 1),
        progress_(sql::Dialect::postgres, state, progress_hooks(place_of)),
        callers_(data_folder) {
    postgres::naming_database("use", [&] {
      Database database = requests_.borrow();
      progress_.check(database);
    });
    keys_at_ = callers_at_ = run(Access::read, latest_revision);
  }
  PostgresStore(const PostgresStore&) = delete;
  PostgresStore& operator=(const PostgresStore&) = delete;
  ~PostgresStore() override {
    try {
      Database database = requests_.borrow();
      progress_.leave(database);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the others wait a little
    }
  }

  void share_authority(const tls::Passphrase& passphrase) override {
    if (!start_) throw std::logic_error("the CA is shared only at the start");
    start_->share_authority(passphrase);
  }
  void finish_start() override { start_.reset(); }

  bool has_replicas() override { return run(Access::read, store::has_replicas); }

  std::int64_t revision() override { return check().stamp; }

  bool take_outside_change() override {
    const Revision latest = check();
    const std::scoped_lock lock(mutex_);
    return latest != keys_at_ || latest != callers_at_;
  }

  bool callers_have_changed() override {
    const std::scoped_lock lock(mutex_);
    return run(Access::read, [&](Database& database) {
      const auto names = changed_names(database, Subject::caller, callers_at_);
      if (!names || !names->empty()) return true;
      callers_at_ = latest_revision(database);
      return false;
    });
  }

  bool is_sealed() override { return run(Access::read, has_seal_or_keys); }
  std::optional<keys::Seal> load_seal() override { return run(Access::read, read_seal); }
  keys::Contents load_keys() override { return load(keys_at_, read_keys); }
  std::vector<callers::Caller> load_callers() override {
    return load(callers_at_, [&](Database& database) { return callers_.load(database); });
  }
  bool was_revoked(const callers::Digest& digest) override {
    return run(Access::read,
               [&](Database& database) { return CallerKeeper::was_revoked(database, digest); });
  }
  void unlock(std::shared_ptr<keys::Sealers> sealers) override {
    if (!run(Access::read, [&](Database& database) { return callers_.unlock(database, sealers); }))
      return;
    run(Access::write, [&](Database& database) { callers_.upgrade(database); });
    callers_.committed();
  }

  std::optional<keys::Contents> load_changed_keys(std::size_t list_size) override {
    const std::scoped_lock lock(mutex_);
    return run(Access::read, [&](Database& database) -> std::optional<keys::Contents> {
      const auto names = changed_names(database, Subject::key, keys_at_);
      if (!names) return std::nullopt;
      keys::Contents changed{{}, read_named_keys(database, *names), read_list(database, list_size)};
      keys_at_ = latest_revision(database);
      return changed;
    });
  }

  void put_key(const keys::KeyRecord& key, std::span<const std::uint32_t> numbers,
               const keys::ListRecords& listed) override {
    const Subject subject = key.name == keys::list_key_name ? Subject::everything : Subject::key;
    change(keys_at_, subject, key.name, [&](Database& database) {
      write_key(database, key, numbers);
      append_to_list(database, listed, keys::Standing::open);
    });
  }
  void put_back(const keys::ListRecords& listed) override {
    change(keys_at_, Subject::everything, {}, [&](Database& database) {
      append_to_list(database, listed, keys::Standing::suspended);
    });
  }
  void replace_keys(const keys::Contents& contents) override {
    change(keys_at_, Subject::everything, {},
           [&](Database& database) { write_keys(database, contents); });
  }
  void reseal(const keys::Contents& contents, const keys::Sealer& from,
              const keys::Sealer& to) override {
    change(keys_at_, Subject::everything, {}, [&](Database& database) {
      write_keys(database, contents);
      reseal_callers(database, from, to);
    });
  }
  void put_caller(const callers::Caller& caller) override {
    change(callers_at_, Subject::caller, caller.name,
           [&](Database& database) { callers_.put(database, caller); });
    callers_.committed();
  }
  void delete_caller(const std::string& name) override {
    change(callers_at_, Subject::caller, name,
           [&](Database& database) { callers_.erase(database, name); });
    callers_.committed();
  }
  void release_callers(std::span<const callers::Caller> released) override {
    change(callers_at_, Subject::caller, {},
           [&](Database& database) { callers_.release(database, released); });
    callers_.committed();
  }
  // No client can reach PostgreSQL's dead rows, its log or its standbys. See
  // docs/guides/replicas.md.
  void erase_traces() override {}
  void erase_from_copies(const keys::KeyRecord& destroyed) override {
    erase_from_moved(moved_file_, destroyed);
  }

  void preview(keys::Charge& charge) override {
    charge.result =
        run(Access::read, [&](Database& database) { return judge_charge(database, charge); });
  }
  // A holder of the second lock waits for nothing more.
  void commit(std::span<keys::Charge* const> charges, std::span<keys::Mark* const> marks) override {
    if (charges.empty() && marks.empty()) return;
    if (!marks.empty() && !clearance().is_granted) throw unchecked();
    run(Access::shared_write, [&](Database& database) {
      write_marks(database, marks, /*may_spend=*/!unrecorded_damage());
      if (charges.empty()) return;
      const std::string lock = postgres_schema().lock(postgres::Lock::charges);
      database.run("SELECT pg_advisory_xact_lock(" + lock + ')');
      write_charges(database, charges);
    });
  }
  std::vector<keys::Issuance> issuances(const std::string& caller, ByteView after,
                                        std::size_t limit) override {
    return run(Access::read,
               [&](Database& database) { return read_issuances(database, caller, after, limit); });
  }
  std::vector<keys::Meter> meters(std::size_t key, const std::optional<std::string>& after,
                                  std::size_t limit) override {
    return run(Access::read,
               [&](Database& database) { return read_meters(database, key, after, limit); });
  }
  keys::Standings standings() override { return run(Access::read, read_standings); }
  std::size_t suspend() override {
    return run(Access::write,
               [](Database& database) { return record_setback(database, suspended_by_operator); });
  }
  bool is_in_doubt() override { return unrecorded_damage() || run(Access::read, pending_setback); }
  void answer_setbacks() override { run(Access::write, store::answer_setbacks); }
  std::size_t resume(std::span<const token_list::EntryPtr> keys) override {
    guarded([&] { mend(); });
    return run(Access::write, [&](Database& database) {
      if (has_damage(database)) throw Stale();
      store::answer_setbacks(database);
      return resume_redemption(database, keys);
    });
  }
  bool purge(const token_list::Entry& key) override {
    return run(Access::write, [&](Database& database) { return purge_some(database, key); });
  }

  std::optional<std::string> problem() override {
    if (!was_full_) return std::nullopt;
    try {
      transact(Access::shared_write, [](Database& database) {
        database.execute(
            "DELETE FROM probe;"
            "INSERT INTO probe SELECT uuid_send(gen_random_uuid()) FROM generate_series(1, 2048)");
      });
    } catch (const sql::Error& error) {
      return error.what();
    }
    was_full_ = false;
    return std::nullopt;
  }

  Condition condition() override {
    Condition found = guarded([&] {
      record_damage_if_possible();
      Database database = checks_.borrow();
      progress_.check(database);
      return sql::transact(database, Access::read, read_condition);
    });
    if (const auto cause = unrecorded_damage()) found.add_unrecorded_damage(*cause);
    found.untracked = progress_.problem();
    return found;
  }
  void mark_as_audited(const Setback& setback) override {
    run(Access::write,
        [&](Database& database) { store::mark_as_audited(database, setback.number); });
  }
  Scrub& scrub() override { return scrub_; }

 private:
  template <class Action>
  auto transact(Access access, const Action& action) -> std::invoke_result_t<Action, Database&> {
    Database database = requests_.borrow();
    return progress_.transact(database, access, action);
  }

  template <class Action>
  auto guarded(const Action& action) -> std::invoke_result_t<Action> {
    try {
      return action();
    } catch (const sql::Error& error) {
      if (error.kind() == sql::Error::Kind::full) was_full_ = true;
      if (error.kind() == sql::Error::Kind::corrupt) report_damage(error.what());
      throw refusal_for(error);
    }
  }

  template <class Action>
  auto run(Access access, const Action& action) -> std::invoke_result_t<Action, Database&> {
    return guarded([&] { return transact(access, action); });
  }

  Revision check() {
    try {
      Database database = checks_.borrow();
      return checked_revision(progress_, database);
    } catch (const sql::Error& error) {
      throw refusal_for(error);
    }
  }

  std::optional<std::string> unrecorded_damage() {
    const std::scoped_lock lock(damage_mutex_);
    return unrecorded_damage_;
  }

  // No write hides damage here, so what cannot be recorded is found again at the next start.
  void report_damage(const std::string& cause) {
    {
      const std::scoped_lock lock(damage_mutex_);
      unrecorded_damage_ = unrecorded_damage_.value_or(cause);
    }
    record_damage_if_possible();
  }

  void record_damage_if_possible() try {
    const auto cause = unrecorded_damage();
    if (!cause) return;
    transact(Access::write, [&](Database& database) { record_damage(database, *cause); });
    const std::scoped_lock lock(damage_mutex_);
    unrecorded_damage_.reset();
  } catch (const sql::Error&) {  // NOLINT(bugprone-empty-catch): it is tried each second
  }

  void mend() {
    record_damage_if_possible();
    if (!transact(Access::read, has_damage)) return;
    const Scrub::Pause pause(scrub_);
    Database alone = postgres::open_alone(url_, postgres_schema());
    mending([&] {
      mend_ledger([&](const auto& action) { progress_.transact(alone, Access::write, action); });
    });
  }

  template <class Reader, class Records = std::invoke_result_t<Reader, Database&>>
  Records load(Revision& loaded, Reader reader) {
    const std::scoped_lock lock(mutex_);
    return run(Access::read, [&](Database& database) {
      const Revision latest = latest_revision(database);
      Records records = reader(database);
      loaded = latest;
      return records;
    });
  }

  // If the commit is in doubt, `loaded` stays, and the change shows later as another process's.
  void change(const Revision& loaded, Subject subject, const std::string& name,
              const std::function<void(Database&)>& action) {
    const std::scoped_lock lock(mutex_);
    const Revision before = loaded;
    const Revision after = run(Access::write, [&](Database& database) {
      if (latest_revision(database) != before) throw Stale();
      action(database);
      return log_change(database, before, subject, name);
    });
    for (Revision* held : {&keys_at_, &callers_at_}) {
      if (*held == before) *held = after;
    }
  }

  const std::string url_;
  const std::filesystem::path moved_file_;  // if there is one
  std::optional<postgres::Start> start_;
  postgres::Pool requests_;
  postgres::Pool checks_;
  postgres::Pool scrubs_;
  progress::Progress progress_;
  std::atomic<bool> was_full_ = false;
  CallerKeeper callers_;

  std::mutex damage_mutex_;
  std::optional<std::string> unrecorded_damage_;

  std::mutex mutex_;
  // What the records in memory are from.
  Revision keys_at_;
  Revision callers_at_;

  // Last, so that its thread ends first.
  Scrub scrub_{{.connect = [this] { return scrubs_.borrow(); },
                .write = [this](const auto& action) { run(Access::write, action); },
                .is_known_damaged = [this] { return unrecorded_damage().has_value(); },
                .report_damage = [this](const std::string& cause) { report_damage(cause); }}};
};

}  // namespace

std::unique_ptr<SharedStore> open_shared_store(const std::string& url,
                                               const std::filesystem::path& data_folder,
                                               const std::filesystem::path& state) {
  return std::make_unique<PostgresStore>(url, data_folder, state);
}

void require_postgres_database(const std::string& url) {
  postgres::naming_database("use", [&] { postgres::open_existing(url, postgres_schema()); });
}

}  // namespace pairgate::store
