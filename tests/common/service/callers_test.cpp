#include <fnmatch.h>

#include <ctime>
#include <map>

#include "callers/grants.hpp"
#include "callers/registry.hpp"
#include "refusal/refusal.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "support/thrown.hpp"

namespace pairgate::test {
namespace {

using callers::Caller;
using callers::Credential;
using Kind = Credential::Kind;

struct MemoryStore final : callers::CallerStore {
  std::vector<Caller> load_callers() override {
    std::vector<Caller> all;
    all.reserve(rows.size());
    for (const auto& [name, caller] : rows) all.push_back(caller);
    return all;
  }
  void put_caller(const Caller& caller) override {
    if (full) throw Refusal(Refusal::Code::unavailable, "STORAGE_FULL", "full");
    rows[caller.name] = caller;
  }
  void delete_caller(const std::string& name) override { rows.erase(name); }

  std::map<std::string, Caller> rows;
  bool full = false;
};

struct Registered {
  Registered() { registry.reset_administrator("admin", {.digest = {1}}); }

  MemoryStore store;
  callers::Registry registry{store, {"sign", "keys.read", "callers.manage"}};
};

TEST_CASE("patterns match as the shell's do") {
  Seeded random;
  const auto word = [&](std::string_view letters) {
    std::string text(random.below(7), ' ');
    for (char& c : text) c = letters[random.below(letters.size())];
    return text;
  };
  for (int round = 0; round < 20'000; ++round) {
    const std::string pattern = word(round % 2 == 0 ? "ab/**" : "a**\\");
    const std::string text = word(round % 2 == 0 ? "aab/" : "aa*\\");
    if (callers::matches(pattern, text) != (fnmatch(pattern.c_str(), text.c_str(), 0) == 0))
      FAIL(pattern << " on " << text);
  }
  CHECK(callers::matches("toll/*", "toll/2027/a"));
  CHECK_FALSE(callers::matches("toll", "toll2"));
}

TEST_CASE("one grant must hold both the operation and the key") {
  const Caller caller{"c", {{{"sign"}, {"a"}}, {{"keys.*"}, {"b*"}}, {{"verify"}, {}}}};
  CHECK(allows(caller, "sign", "a"));
  CHECK(allows(caller, "keys.read", "b1"));
  CHECK(allows(caller, "verify"));
  CHECK_FALSE(allows(caller, "sign", "b1"));
  CHECK_FALSE(allows(caller, "verify", "a"));
  CHECK_FALSE(allows(caller, "callers.manage"));
}

TEST_CASE_METHOD(Registered, "a mistyped name or grant is refused") {
  using Grants = std::vector<callers::Grant>;
  for (const Grants& grants :
       {Grants{{{"sing"}, {}}}, Grants{{{"s*"}, {}}}, Grants{{{"key.*"}, {}}}, Grants{{{}, {"a"}}},
        Grants{{{"sign"}, {""}}}, Grants{{{"sign"}, {"a b"}}}, Grants(65, {{"sign"}, {}})})
    CHECK(refusal_of<Refusal>([&] { registry.create("c", grants, 0); }) == "INVALID_FIELD");
  for (const std::string& name :
       {std::string(), std::string("-c"), std::string("c\n"), std::string(65, 'c')})
    CHECK(refusal_of<Refusal>([&] { registry.create(name, {}, 0); }) == "INVALID_FIELD");
  CHECK(store.rows.size() == 1);
}

TEST_CASE_METHOD(Registered, "a credential holds for its own kind, until it ends or is revoked") {
  registry.create("c", {}, 0);
  const std::int64_t now = std::time(nullptr);
  registry.add_credential("c",
                          {.kind = Kind::certificate, .digest = {2}, .expire_time = now + 999});
  registry.add_credential("c", {.kind = Kind::certificate, .digest = {3}, .expire_time = now});
  registry.load();
  CHECK(registry.identify(Kind::certificate, {2})->name == "c");
  CHECK_FALSE(registry.identify(Kind::api_key, {2}));
  CHECK_FALSE(registry.identify(Kind::certificate, {3}));
  registry.revoke_credential("c", callers::credential_id({2}));
  CHECK_FALSE(registry.identify(Kind::certificate, {2}));
}

TEST_CASE_METHOD(Registered, "a change is safe to repeat, and one that fails changes nothing") {
  for (std::uint8_t round = 0; round < 2; ++round) {
    registry.create("c", {{{"sign"}, {"a"}}}, 5);
    registry.add_credential("c", {.digest = {2}});
    registry.add_credential("c", {Kind::certificate, {3, round}, {9}});
  }
  CHECK(registry.get("c")->credentials.size() == 2);
  CHECK(refusal_of<Refusal>([&] { registry.create("c", {}, 5); }) == "CALLER_EXISTS");
  CHECK(refusal_of<Refusal>([&] { registry.add_credential("c", {.digest = {1}}); }) ==
        "CREDENTIAL_IN_USE");

  store.full = true;
  CHECK(refusal_of<Refusal>([&] { registry.update("c", std::nullopt, 6); }) == "STORAGE_FULL");
  CHECK(registry.get("c")->rate_limit == 5);
}

TEST_CASE_METHOD(Registered, "the last administrator cannot be lost") {
  const std::string last = "LAST_ADMINISTRATOR";
  registry.create("next", {{{"callers.manage"}, {}}}, 0);
  CHECK(refusal_of<Refusal>([&] { registry.remove("admin"); }) == last);
  CHECK(refusal_of<Refusal>([&] { registry.update("admin", std::vector<callers::Grant>{}, 0); }) ==
        last);
  CHECK(refusal_of<Refusal>(
            [&] { registry.revoke_credential("admin", callers::credential_id({1})); }) == last);

  registry.add_credential("next", {.digest = {2}});
  registry.remove("admin");
  CHECK_FALSE(registry.identify(Kind::api_key, {1}));
}

}  // namespace
}  // namespace pairgate::test
