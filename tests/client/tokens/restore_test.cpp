// Restores: of the server from a backup, and of a wallet from its seed.
#include <set>

#include "support/eventually.hpp"
#include "town.hpp"

namespace pairgate::test {
namespace {

namespace fs = std::filesystem;

std::set<std::string> texts(const Wallet& wallet, std::optional<TokenState> only = {}) {
  std::set<std::string> all;
  wallet.for_each([&](const Token& token, TokenState state, const TokenKey&) {
    if (!only || state == *only) REQUIRE(all.insert(token.text()).second);
  });
  return all;
}

void lose_database(Town& town) {
  town.server->stop();
  for (const char* name : {"pairgate.db", "pairgate.db-wal", "pairgate.db-shm"})
    fs::remove(town.data.path() / name);
}

}  // namespace

TEST_CASE("a restore suspends redemption until the operator accepts the revived tokens",
          "[sqlite]") {
  Town town;
  town.create("t");
  const std::vector<Token> tokens = town.tokens("t", 3);
  CHECK(town.spend(tokens[0]) == accepted);
  town.maintain("backup", "backup");
  CHECK(town.spend(tokens[1]) == accepted);

  SECTION("by the command") {
    lose_database(town);
    CHECK_HAS(town.maintain("restore", "backup"), "Redemption is suspended");
    town.start();
  }
  SECTION("by copying the backup into place") {
    lose_database(town);
    fs::copy_file(town.path("backup"), town.data.path() / "pairgate.db");
    town.start();
  }
  CHECK(town.spend(tokens[0]) == already_spent);
  CHECK(town.spend(tokens[1]) == suspended);
  CHECK(town.spend(tokens[2]) == suspended);
  town.create("new");
  CHECK(town.spend(town.tokens("new", 1).at(0)) == accepted);

  town.server->stop();
  town.start();
  CHECK(town.spend(tokens[2]) == suspended);
  CHECK(town.client.resume_redemption("t") == 1);
  CHECK(town.client.resume_redemption("t") == 0);
  CHECK(town.spend(tokens[2]) == accepted);
}

TEST_CASE("a restored server takes back its newest list, and redeems under the keys that it lost",
          "[sqlite]") {
  Town town;
  town.create("t", {.window = days(1), .renew = false});
  town.maintain("backup", "backup");
  town.client.rotate_key("t");
  town.create("later");
  const Token token = town.tokens("later", 1).at(0);
  const TokenKeyList newest = town.wallet().token_keys();

  lose_database(town);
  town.maintain("restore", "backup");
  town.start();
  CHECK_HAS(complaint<KeyListError>([&] { town.tokens("t", 1); }), "cut from 3 entries to 1");
  CHECK(town.spend({"t", 2, token.message, token.signature}) == suspended);
  Town other;
  other.create("t");
  CHECK(refusal([&] { town.client.restore_token_keys(other.client.token_keys().encoding); }) ==
        "LIST_MISMATCH");
  CHECK_HAS(complaint<KeyListError>([&] { town.wallet().issue(other.client, "t", 1); }),
            "another signer");
  CHECK(town.client.restore_token_keys(newest.encoding) == 2);
  CHECK(town.client.restore_token_keys(newest.encoding) == 0);
  CHECK(town.client.token_keys().head == newest.head);
  CHECK(town.tokens("t", 1).size() == 1);
  CHECK(refusal([&] { town.tokens("later", 1); }) == "KEY_LOST");
  CHECK(town.spend(token) == suspended);
  town.client.resume_redemption("later");
  town.client.disable_key("later");
  CHECK(town.spend(token) == suspended);
  CHECK(town.client.enable_key("later").versions.at(0).state == KeyState::lost);
  CHECK(town.spend(token) == accepted);

  CHECK(town.client.rotate_key("t").version == 3);
  CHECK(town.client.resume_redemption("*") == 2);
  town.server->stop();
  town.start();
  CHECK(town.client.server_info().problems.empty());
  CHECK(town.client.get_key("t").versions.at(1).state == KeyState::lost);
  town.set_time(Town::dawn + days(2));
  CHECK(town.tokens("t", 1).size() == 1);
}

TEST_CASE("a wallet carries on under a renewal that the restored backup lacks", "[sqlite]") {
  Town town;
  town.create("t", {.window = days(2)});
  town.maintain("backup", "backup");
  town.set_time(Town::dawn + days(1) + 5min);
  REQUIRE(eventually([&] { return town.client.get_key("t").versions.size() == 2; }));
  town.set_time(Town::dawn + days(2) + 1h);
  const Token token = town.tokens("t", 1).at(0);

  lose_database(town);
  town.maintain("restore", "backup");
  town.start();
  if (GENERATE(true, false))
    CHECK(town.client.restore_token_keys(town.wallet().token_keys().encoding) == 1);
  CHECK(town.client.resume_redemption("t") == 2);
  CHECK(town.client.token_keys().head == town.wallet().token_keys().head);
  CHECK(town.spend(token) == accepted);
  CHECK(town.tokens("t", 1).at(0).key_version == 2);
}

TEST_CASE("a restore keeps the newer token keys of the database that it replaces", "[sqlite]") {
  Town town;
  town.create("t", {.window = days(1), .renew = false});
  town.maintain("backup", "backup");
  town.client.rotate_key("t");
  town.create("later");
  town.create("damaged");
  const Token token = town.tokens("damaged", 1).at(0);
  town.server->stop();
  town.database().execute("UPDATE versions SET create_time = 1 WHERE name = 'damaged'");
  town.maintain("restore", "backup");
  town.start();

  CHECK(town.client.token_keys().head == town.wallet().token_keys().head);
  CHECK(town.spend(town.tokens("later", 1).at(0)) == suspended);
  town.set_time(Town::dawn + days(1));
  CHECK(town.tokens("t", 1).at(0).key_version == 2);
  CHECK(town.client.get_key("damaged").versions.at(0).state == KeyState::lost);
  town.client.resume_redemption("damaged");
  CHECK(town.spend(token) == accepted);
}

TEST_CASE("a list that forked after a restore is refused by wallets, and not taken back",
          "[sqlite]") {
  Town town;
  town.maintain("backup", "backup");
  town.create("t");
  town.tokens("t", 1);
  lose_database(town);
  town.maintain("restore", "backup");
  town.start();
  town.create("t");
  CHECK_HAS(complaint<KeyListError>([&] { town.tokens("t", 1); }), "rewritten");
  CHECK(refusal([&] { town.client.restore_token_keys(town.wallet().token_keys().encoding); }) ==
        "LIST_MISMATCH");
}

TEST_CASE("a changed list is an outage, and never a verdict", "[sqlite]") {
  Town town;
  town.create("t");
  town.create("u");
  const Token token = town.tokens("t", 1).at(0);
  town.database().execute(GENERATE(
      "UPDATE token_keys SET entry = CAST(entry || x'6801' AS BLOB) WHERE position = 0",
      "DELETE FROM token_keys WHERE position = 0", "UPDATE token_keys SET signature = x''"));
  REQUIRE(eventually([&] { return !town.client.server_info().problems.empty(); }));
  CHECK(refusal([&] { town.spend(token); }) == "LIST_CORRUPT");
  CHECK(refusal([&] { town.client.token_keys(); }) == "LIST_CORRUPT");
  CHECK(refusal([&] { town.create("v"); }) == "LIST_CORRUPT");
}

TEST_CASE("a wallet comes back from its seed, and uses no secret twice") {
  Town town;
  town.create("t", {.window = days(1), .renew = false}, GENERATE(Suite::g1_basic, Suite::rsa));
  town.client.rotate_key("t");
  town.wallet("neighbour").issue(town.client, "t", 2);
  town.tokens("t", 3);
  town.set_time(Town::dawn + days(1));
  town.wallet().issue(town.client, "t", 4);
  town.wallet().issue(town.client, "t", 1);
  const std::set<std::string> before = texts(town.wallet());
  const std::string seed = town.wallet().seed();
  fs::remove(town.path("wallet"));

  Wallet restored = Wallet::restore(town.path("wallet"), seed, town.client, town.options());
  CHECK(texts(restored, TokenState::possibly_spent) == before);
  CHECK_FALSE(restored.take("t").has_value());
  CHECK(town.charged("t") == 10);
  CHECK(restored.issue(town.client, "t", 5) == 5);
  CHECK(texts(restored).size() == 13);
  for (const Token& token : restored.take_many("t", 99)) {
    CHECK_FALSE(before.contains(token.text()));
    CHECK(town.spend(token) == accepted);
  }
  const Token oldest = restored.take_many("t", 1, TokenState::possibly_spent).at(0);
  CHECK((oldest.key_version == 1 && town.spend(oldest) == accepted));
  // Again, it adds nothing and revives nothing.
  CHECK(texts(Wallet::restore(town.path("wallet"), seed, town.client, town.options()),
              TokenState::taken)
            .size() == 6);

  std::string mistyped = seed;
  mistyped[9] = mistyped[9] == '0' ? '1' : '0';
  CHECK_HAS(complaint([&] { Wallet::restore(town.path("new"), mistyped, town.client); }),
            "mistyped");
  CHECK_FALSE(fs::exists(town.path("new")));
  CHECK_HAS(
      complaint<WalletError>([&] { Wallet::restore(town.path("neighbour"), seed, town.client); }),
      "another seed");
}

TEST_CASE("a restore continues past whatever the server's record lacks") {
  const Town town;
  town.create("t");
  for (const int count : {2, 3, 4}) town.wallet().issue(town.client, "t", count);
  const auto [lacking, left] =
      GENERATE(std::pair(" = 3", 6U), std::pair(" = 4", 5U), std::pair(" > 0", 0U));
  town.database().execute((std::string("DELETE FROM issuances WHERE count") + lacking).c_str());
  Wallet restored =
      Wallet::restore(town.path("again"), town.wallet().seed(), town.client, town.options());
  CHECK(texts(restored).size() == left);
  restored.issue(town.client, "t", 3);
  for (const Token& token : restored.take_many("t", 3))
    CHECK_FALSE(texts(town.wallet()).contains(token.text()));
}

TEST_CASE("a copy of a wallet never takes the original's new tokens for its own") {
  const Town town;
  town.create("t");
  town.wallet().issue(town.client, "t", 0);
  fs::copy_file(town.path("wallet"), town.path("copy"));
  town.wallet().issue(town.client, "t", 4);
  town.wallet().issue(town.client, "t", 2);
  const std::size_t count = GENERATE(4, 5);
  Wallet copy = town.wallet("copy");
  CHECK(copy.issue(town.client, "t", count) == count);
  CHECK(texts(copy, TokenState::possibly_spent) == texts(town.wallet()));
  CHECK(texts(copy, TokenState::ready).size() == count);
  CHECK(town.charged("t") == 6 + count);
}

TEST_CASE("a wallet warns once before tokens expire, and hands out none after") {
  Town town;
  town.create("t");
  std::vector<Balance> warnings;
  WalletOptions options = town.options();
  options.on_expiring = [&](const Balance& balance) { warnings.push_back(balance); };
  Wallet wallet(town.path("wallet"), options);
  wallet.issue(town.client, "t", 5);
  town.set_time(Town::dawn + days(53) - 1h);
  CHECK((wallet.take("t") && warnings.empty()));
  for (const days day : {days(53), days(54)}) {
    town.set_time(Town::dawn + day);
    CHECK(wallet.take("t").has_value());
  }
  REQUIRE(warnings.size() == 1);
  CHECK((warnings[0].ready == 4 && warnings[0].expire_time == Town::dawn + days(60)));
  town.set_time(Town::dawn + days(60));
  CHECK_FALSE(wallet.take("t").has_value());
  CHECK(wallet.balance().at(0).expired);
}

}  // namespace pairgate::test
