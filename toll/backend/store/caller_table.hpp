// Operators and readers, as the runtime's registry reads them. Drivers show their unit's key
// instead.
#pragma once

#include "callers/grants.hpp"
#include "toll_store/store.hpp"

namespace pairgate::toll::backend {

inline constexpr std::string_view operate = "toll.operate";
inline constexpr std::string_view upload_as = "toll.upload";  // its key is the reader's name
inline constexpr std::string_view console_caller = "console";

inline void put_caller_row(Books& books, const std::string& name, int role,
                           callers::Credential::Kind kind, ByteView digest, Seconds expire_time) {
  books.run(
      "INSERT INTO callers VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (name) DO UPDATE"
      " SET role = ?2, kind = ?3, digest = ?4, expire_time = ?5",
      name, role, static_cast<int>(kind), digest, expire_time);
}

class CallerTable final : public callers::CallerStore {
 public:
  explicit CallerTable(Store& store) : store_(store) {}

  std::vector<callers::Caller> load_callers() override {
    std::vector<callers::Caller> all = store_.read([](Books& books) {
      std::vector<callers::Caller> found;
      Rows rows(books,
                "SELECT name, role, kind, digest, expire_time FROM callers"
                " WHERE length(digest) = 32");
      while (rows.next()) {
        callers::Credential credential{
            .kind = static_cast<callers::Credential::Kind>(rows.integer(2)),
            .expire_time = rows.integer(4)};
        std::copy_n(rows.view(3).begin(), sizeof credential.digest, credential.digest.begin());
        found.push_back(caller_of(rows.text(0), rows.integer(1) == operator_role, credential));
      }
      return found;
    });
    const std::scoped_lock lock(mutex_);
    if (console_) all.push_back(caller_of(std::string(console_caller), true, *console_));
    return all;
  }

  // The registry writes only the administrator.
  void put_caller(const callers::Caller& caller) override {
    const callers::Credential& credential = caller.credentials.at(0);
    store_.write([&](Books& books) {
      put_caller_row(books, caller.name, operator_role, credential.kind, credential.digest,
                     credential.expire_time);
    });
  }

  void delete_caller(const std::string& name) override {
    store_.write([&](Books& books) { books.run("DELETE FROM callers WHERE name = ?", name); });
  }

  // An operator for this process alone.
  void admit_console(const callers::Digest& api_key_digest) {
    const std::scoped_lock lock(mutex_);
    console_ = {.digest = api_key_digest};
  }

 private:
  static constexpr int operator_role = 1;

  static callers::Caller caller_of(const std::string& name, bool is_operator,
                                   const callers::Credential& credential) {
    const callers::Grant grant{{std::string(is_operator ? operate : upload_as)}, {name}};
    return {name, {grant}, 0, {credential}};
  }

  Store& store_;
  std::mutex mutex_;
  std::optional<callers::Credential> console_;
};

}  // namespace pairgate::toll::backend
