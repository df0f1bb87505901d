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
  bool was_revoked(const callers::Digest& digest) override { return digest == revoked; }

  callers::Digest revoked{};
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

struct SetBack : Registered {
  SetBack() {
    registry.create("c", {{{"sign"}, {"*"}}}, 0);
    registry.add_credential("c", {.digest = {2}});
    registry.add_credential("admin", {.digest = {3}, .certified_key = {3}, .expire_time = far});
    for (auto& [name, caller] : store.rows) caller.set_doubt(true);
    registry.trust_administrator([this] { return own; });
  }

  // The credentials that are served, once they are read again.
  std::string served() {
    registry.load();
    std::string found;
    for (std::uint8_t each = 1; each < 9; ++each)
      found += registry.identify(Kind::api_key, {each}) ? std::to_string(each) : "";
    return found;
  }

  static constexpr std::int64_t far = 9'000'000'000;
  Credential own{.digest = {1}, .expire_time = far};
};

TEST_CASE_METHOD(SetBack, "after a setback only this machine's administrator is served") {
  CHECK(served() == "1");
  CHECK(registry.held_credentials() == 2);
  CHECK(registry.problems().at(0).text.find("`pairgate caller confirm") != std::string::npos);
  // One that is held could not take over.
  CHECK(refusal_of<Refusal>([&] {
          registry.revoke_credential("admin", callers::credential_id({1}));
        }) == "LAST_ADMINISTRATOR");

  const std::vector<std::string> names{"c", "nobody"};
  CHECK(refusal_of<Refusal>([&] { registry.confirm(names); }) == "CALLER_NOT_FOUND");
  CHECK(served() == "1");
  CHECK(registry.confirm(std::span(names).first(1)) == 1);
  CHECK(served() == "12");
  CHECK(registry.confirm_all() == 1);
  CHECK(registry.confirm_all() == 0);
  CHECK(served() == "123");
  CHECK(registry.problems().empty());
}

TEST_CASE_METHOD(SetBack, "an administrator that a setback lost is put back, even on a full disk") {
  own.digest = {4};
  if (GENERATE(false, true)) store.rows.erase("admin");
  store.full = true;
  CHECK(served() == "4");
  store.full = false;
  registry.confirm_all();
  CHECK(served() == "24");
}

TEST_CASE_METHOD(SetBack, "an administrator that was taken away is not put back") {
  own.digest = {4};
  SECTION("revoked") { store.revoked = own.digest; }
  SECTION("replaced by a later one") { own.expire_time = far - 1; }
  SECTION("with no setback") {
    for (auto& [name, caller] : store.rows) caller.set_doubt(false);
    if (GENERATE(false, true)) store.rows.erase("admin");
  }
  CHECK(served().find('4') == std::string::npos);
}

TEST_CASE("common grants allow nothing that either side refuses") {
  Seeded random;
  const auto words = [&](std::string_view letters) {
    std::vector<std::string> all(1 + random.below(2));
    for (std::string& text : all) {
      text.resize(1 + random.below(3));
      for (char& c : text) c = letters[random.below(letters.size())];
    }
    return all;
  };
  const auto any_grant = [&] { return callers::Grant{words("a**"), words("ab**\\")}; };
  int allowed = 0;
  for (int round = 0; round < 5'000; ++round) {
    const Caller a{"a", {any_grant(), any_grant()}};
    const Caller b{"b", {any_grant(), any_grant()}};
    const std::string operation = words("ab")[0];
    const std::string key = words("ab*")[0];
    if (!callers::allows({"c", callers::common_grants(a.grants, b.grants)}, operation, key))
      continue;
    ++allowed;
    if (!callers::allows(a, operation, key) || !callers::allows(b, operation, key)) FAIL(round);
  }
  CHECK(allowed > 500);
}

}  // namespace
}  // namespace pairgate::test
