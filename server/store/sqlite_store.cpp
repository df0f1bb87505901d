#include <utility>

#include "deployment/postgres.hpp"
#include "store/caller_keeper.hpp"
#include "store/caller_tables.hpp"
#include "store/copies.hpp"
#include "store/failures.hpp"
#include "store/schema.hpp"
#include "store/sqlite_file.hpp"
#include "store/store.hpp"

namespace pairgate::store {
namespace {

namespace fs = std::filesystem;
using sql::Transaction;

// For spends that were let in just before the clearance was withdrawn.
constexpr std::chrono::seconds clearance_patience{1};

class SqliteStore final : public Store {
 public:
  SqliteStore(const fs::path& file, const fs::path& data_folder, const fs::path& state)
      : name_(file),
        file_(file, state),
        reported_(file_.generation()),
        keys_loaded_(reported_),
        callers_loaded_(reported_),
        callers_(data_folder) {}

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
    write_ledger([&] { callers_.upgrade(database_); });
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
    charge.result = look([&] { return judge_charge(database_, charge); });
  }
  void commit(std::span<keys::Charge* const> charges, std::span<keys::Mark* const> marks) override {
    if (!marks.empty()) scrub().await_clearance(clearance_patience);
    write_ledger([&] {
      if (!marks.empty() && !file_.is_damaged() && !clearance().is_granted) throw unchecked();
      write_charges(database_, charges);
      write_marks(database_, marks, /*may_spend=*/!file_.is_damaged());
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
    write_ledger([&] { suspended = record_setback(database_, suspended_by_operator); });
    return suspended;
  }
  bool is_in_doubt() override {
    return look([&] { return file_.is_damaged() || pending_setback(database_); });
  }
  void answer_setbacks() override {
    write_ledger([&] { store::answer_setbacks(database_); });
  }
  std::size_t resume(std::span<const token_list::EntryPtr> keys) override {
    file_.mend();
    std::size_t resumed = 0;
    write(keys_loaded_, [&] {
      if (file_.is_damaged()) throw Stale();
      store::answer_setbacks(database_);
      resumed = resume_redemption(database_, keys);
    });
    return resumed;
  }
  bool purge(const token_list::Entry& key) override {
    bool is_done = false;
    write(keys_loaded_, [&] { is_done = purge_some(database_, key); });
    return is_done;
  }

  void erase_traces() override { file_.erase_traces(); }
  void erase_from_copies(const keys::KeyRecord& destroyed) override {
    erase_beside(name_, destroyed);
  }

  bool take_outside_change() override {
    bool has_changed = false;
    try {
      file_.use([&] {
        // Else revoked callers could be loaded, and served until the setback is found.
        if (file_.generation() != reported_) file_.deal_with_setback();
        const std::int64_t now = file_.generation();
        has_changed = std::exchange(reported_, now) != now;
        if (has_changed) file_.forget_failure();
        has_changed = has_changed || std::exchange(load_failed_, false);
      });
    } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): it is now a problem
    }
    return has_changed;
  }

  std::optional<std::string> problem() override { return file_.problem(); }
  Condition condition() override { return file_.condition(); }
  void mark_as_audited(const Setback& setback) override {
    write_ledger([&] { store::mark_as_audited(database_, setback.number); });
  }
  Scrub& scrub() override { return file_.scrub(); }

 private:
  template <class Reader, class Result = std::invoke_result_t<Reader, sql::Database&>>
  Result read(Reader reader, std::int64_t* loaded = nullptr) {
    Result result{};
    file_.use([&] {
      const bool failed_before = std::exchange(load_failed_, true);
      const Transaction snapshot(database_, Transaction::Kind::read);
      require_schema(database_);
      result = reader(database_);
      if (loaded) *loaded = file_.generation();
      load_failed_ = failed_before;
    });
    return result;
  }

  template <class Action>
  void write(const std::int64_t& loaded, Action action) {
    file_.use([&] {
      file_.write([&] {
        if (const auto now = file_.generation(); now != reported_ || now != loaded) throw Stale();
        action();
      });
    });
  }

  // The ledger keeps nothing in memory, so another process's write need not stop it.
  template <class Action>
  void write_ledger(const Action& action) {
    const auto checked = [&] {
      if (file_.generation() != keys_loaded_) require_schema(database_);
      action();
    };
    file_.use([&] {
      try {
        file_.write(checked);
      } catch (const Stale&) {
        file_.write(checked);
      }
    });
  }

  template <class Reader>
  auto look(Reader reader) -> decltype(reader()) {
    decltype(reader()) result{};
    file_.use([&] {
      file_.require_in_place();
      const Transaction snapshot(database_, Transaction::Kind::read);
      if (file_.generation() != keys_loaded_) require_schema(database_);
      result = reader();
    });
    return result;
  }

  const fs::path name_;
  SqliteFile file_;
  // The rest is used only in file_.use().
  sql::Database& database_ = file_.database();
  // The generation that was last reported, and those that the records in memory are from.
  std::int64_t reported_;
  std::int64_t keys_loaded_;
  std::int64_t callers_loaded_;
  CallerKeeper callers_;
  bool load_failed_ = false;
};

}  // namespace

std::unique_ptr<Store> open_store(const std::string& url, const fs::path& data_folder,
                                  const fs::path& state) {
  const fs::path file = database_file(url, data_folder);
  postgres::refuse_if_moved(file);
  return naming_file("use", file, [&] {
    try {
      return std::make_unique<SqliteStore>(file, data_folder, state);
    } catch (const sql::Error& error) {
      if (error.kind() != sql::Error::Kind::corrupt) throw;
      throw sql::Error(error.kind(), error.what() + std::string("; run `pairgated restore`"));
    }
  });
}

}  // namespace pairgate::store
