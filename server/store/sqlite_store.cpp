#include <mutex>
#include <utility>

#include "deployment/postgres.hpp"
#include "store/caller_keeper.hpp"
#include "store/caller_tables.hpp"
#include "store/failures.hpp"
#include "store/file_watch.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"

namespace pairgate::store {
namespace {

namespace fs = std::filesystem;
using sql::Error;
using sql::Transaction;

// More than a change to a key writes.
constexpr std::int64_t probe_bytes = std::int64_t{64} * 1024;
constexpr const char* replaced = "the database's file was deleted or replaced: restart the server";

class SqliteStore final : public Store {
 public:
  SqliteStore(const fs::path& file, const fs::path& data_folder)
      : database_(sql::open_database(file, schema())),
        reported_(generation()),
        keys_loaded_(reported_),
        callers_loaded_(reported_),
        callers_(data_folder),
        watch_(file),
        // A crash may have come between a destruction and erase_traces().
        has_traces_(fs::file_size(fs::canonical(file) += "-wal") != 0) {
    // A batch of spends touches a page for each token, so it needs 64 MiB of cache and of log.
    database_.execute("PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 16384");
  }

  bool is_sealed() override { return read(has_seal_or_keys); }
  std::optional<keys::Seal> load_seal() override { return read(read_seal); }
  keys::Contents load_keys() override { return read(read_keys, &keys_loaded_); }
  std::vector<callers::Caller> load_callers() override {
    return read([&](sql::Database& database) { return callers_.load(database); }, &callers_loaded_);
  }
  bool was_revoked(const callers::Digest& digest) override {
    return look([&] { return CallerKeeper::was_revoked(database_, digest); });
  }
  void unlock(std::shared_ptr<keys::Sealers> sealers) override {
    if (!look([&] { return callers_.unlock(database_, std::move(sealers)); })) return;
    in_ledger(Transaction::Kind::write, [&] { callers_.upgrade(database_); });
    callers_.committed();
  }

  void put_key(const keys::KeyRecord& key, std::span<const std::uint32_t> numbers,
               const keys::ListRecords& listed) override {
    write(keys_loaded_, [&] {
      write_key(database_, key, numbers);
      append_to_list(database_, listed, keys::Standing::open);
    });
  }
  void put_back(const keys::ListRecords& listed) override {
    write(keys_loaded_, [&] { append_to_list(database_, listed, keys::Standing::suspended); });
  }
  void replace_keys(const keys::Contents& contents) override {
    write(keys_loaded_, [&] { write_keys(database_, contents); });
  }
  void reseal(const keys::Contents& contents, const keys::Sealer& from,
              const keys::Sealer& to) override {
    write(keys_loaded_, [&] {
      write_keys(database_, contents);
      reseal_callers(database_, from, to);
    });
  }
  void put_caller(const callers::Caller& caller) override {
    write(callers_loaded_, [&] { callers_.put(database_, caller); });
    callers_.committed();
  }
  void delete_caller(const std::string& name) override {
    write(callers_loaded_, [&] { callers_.erase(database_, name); });
    callers_.committed();
  }
  void release_callers(std::span<const callers::Caller> released) override {
    write(callers_loaded_, [&] { callers_.release(database_, released); });
    callers_.committed();
  }

  void preview(keys::Charge& charge) override {
    in_ledger(Transaction::Kind::read, [&] { charge.result = judge_charge(database_, charge); });
  }
  void commit(std::span<keys::Charge* const> charges, std::span<keys::Mark* const> marks) override {
    in_ledger(Transaction::Kind::write, [&] {
      write_charges(database_, charges);
      write_marks(database_, marks);
    });
  }
  std::vector<keys::Issuance> issuances(const std::string& caller, ByteView after,
                                        std::size_t limit) override {
    return look([&] { return read_issuances(database_, caller, after, limit); });
  }
  std::vector<keys::Meter> meters(std::size_t key, const std::optional<std::string>& after,
                                  std::size_t limit) override {
    return look([&] { return read_meters(database_, key, after, limit); });
  }
  keys::Standings standings() override {
    return look([&] { return read_standings(database_); });
  }
  std::size_t suspend() override {
    std::size_t suspended = 0;
    in_ledger(Transaction::Kind::write, [&] { suspended = suspend_redemption(database_); });
    return suspended;
  }
  std::size_t resume(std::span<const token_list::EntryPtr> keys) override {
    std::size_t resumed = 0;
    write(keys_loaded_, [&] { resumed = resume_redemption(database_, keys); });
    return resumed;
  }
  bool purge(const token_list::Entry& key) override {
    bool is_done = false;
    write(keys_loaded_, [&] { is_done = purge_some(database_, key); });
    return is_done;
  }

  void erase_traces() override {
    guarded([&] {
      has_traces_ = true;
      sql::empty_log(database_);
      has_traces_ = false;
    });
  }

  bool take_outside_change() override {
    const std::lock_guard lock(mutex_);
    try {
      const std::int64_t now = generation();
      if (std::exchange(reported_, now) != now) {
        failure_.reset();  // it may have been a repair
        return true;
      }
      return std::exchange(load_failed_, false);
    } catch (const Error& error) {
      note(error);
      return false;
    }
  }

  std::optional<std::string> problem() override {
    const std::lock_guard lock(mutex_);
    if (watch_.was_replaced()) return replaced;
    try {
      if (has_traces_) has_traces_ = !sql::try_empty_log(database_);
      // A probe that succeeds says nothing about a damaged page.
      if (failure_ && failure_->kind() != Error::Kind::corrupt) probe();
    } catch (const Error& error) {
      note(error);
    }
    if (failure_) return std::string("the database cannot be written: ") + failure_->what();
    if (watch_.has_less_room_than(probe_bytes)) return "the database's disk is full";
    return std::nullopt;
  }

 private:
  // Changes when another connection commits.
  std::int64_t generation() { return database_.integer("PRAGMA data_version"); }

  void note(const Error& error) {
    if (error.kind() != Error::Kind::busy) failure_ = error;
  }

  template <class Action>
  auto guarded(Action action) -> decltype(action()) {
    const std::lock_guard lock(mutex_);
    try {
      return action();
    } catch (const Error& error) {
      note(error);
      throw refusal_for(error);
    }
  }

  // Another release may have migrated it, or restored over it.
  void check_schema() {
    try {
      sql::schema_version(database_, schema());
    } catch (const sql::WrongSchema& error) {
      throw Error(Error::Kind::other, error.what());
    }
  }

  template <class Reader, class Result = std::invoke_result_t<Reader, sql::Database&>>
  Result read(Reader reader, std::int64_t* loaded = nullptr) {
    return guarded([&] {
      const bool failed_before = std::exchange(load_failed_, true);
      const Transaction snapshot(database_, Transaction::Kind::read);
      check_schema();
      Result result = reader(database_);
      if (loaded) *loaded = generation();
      load_failed_ = failed_before;
      return result;
    });
  }

  template <class Action>
  void write(const std::int64_t& loaded, Action action) {
    guarded([&] {
      Transaction change(database_, Transaction::Kind::write);
      if (watch_.was_replaced()) throw Error(Error::Kind::other, replaced);
      if (const std::int64_t now = generation(); now != reported_ || now != loaded) throw Stale();
      action();
      change.commit();
    });
  }

  // The ledger keeps nothing in memory, so another process's write need not stop it.
  template <class Action>
  void in_ledger(Transaction::Kind kind, Action action) {
    guarded([&] {
      Transaction step(database_, kind);
      if (watch_.was_replaced()) throw Error(Error::Kind::other, replaced);
      if (generation() != keys_loaded_) check_schema();
      action();
      step.commit();
    });
  }

  template <class Reader>
  auto look(Reader reader) -> decltype(reader()) {
    decltype(reader()) result;
    in_ledger(Transaction::Kind::read, [&] { result = reader(); });
    return result;
  }

  void probe() {
    Transaction change(database_, Transaction::Kind::write);
    check_schema();
    database_.execute("DELETE FROM probe");
    database_.run("INSERT INTO probe VALUES (randomblob(?))", probe_bytes);
    change.commit();
    failure_.reset();
  }

  std::mutex mutex_;
  sql::Database database_;
  // The generation that was last reported, and those that the records in memory are from.
  std::int64_t reported_;
  std::int64_t keys_loaded_;
  std::int64_t callers_loaded_;
  CallerKeeper callers_;
  FileWatch watch_;
  bool has_traces_;
  bool load_failed_ = false;
  std::optional<Error> failure_;
};

}  // namespace

std::unique_ptr<Store> open_store(const std::string& url, const fs::path& data_folder) {
  const fs::path file = database_file(url, data_folder);
  postgres::refuse_if_moved(file);
  return naming_file("use", file, [&] { return std::make_unique<SqliteStore>(file, data_folder); });
}

}  // namespace pairgate::store
