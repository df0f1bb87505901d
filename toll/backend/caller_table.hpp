// Operators and readers, as the runtime's registry reads them. Drivers show their unit's key
// instead.
#pragma once

#include "backend/fields.hpp"
#include "backend/store.hpp"
#include "callers/grants.hpp"

namespace pairgate::toll::backend {

inline constexpr std::string_view operate = "toll.operate";
inline constexpr std::string_view upload_as = "toll.upload";  // its key is the reader's name
inline constexpr std::string_view console_caller = "console";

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
    if (console_) all.push_back(caller_of(std::string(console_caller), true, *console_));
    return all;
  }

  // The registry writes only the administrator.
  void put_caller(const callers::Caller& caller) override {
    const callers::Credential& credential = caller.credentials.at(0);
    store_.write([&](Books& books) {
      books.run("REPLACE INTO callers VALUES (?, ?, ?, ?, ?)", caller.name, operator_role,
                static_cast<int>(credential.kind), credential.digest, credential.expire_time);
    });
  }

  void delete_caller(const std::string& name) override {
    store_.write([&](Books& books) { books.run("DELETE FROM callers WHERE name = ?", name); });
  }

  // An operator for this process alone. Call it before other threads load the callers.
  void admit_console(const callers::Digest& api_key_digest) {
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
  std::optional<callers::Credential> console_;
};

}  // namespace pairgate::toll::backend
