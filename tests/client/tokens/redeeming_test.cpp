#include <random>

#include "pairgate/curve.hpp"
#include "support/eventually.hpp"
#include "support/seeded.hpp"
#include "town.hpp"

namespace pairgate::test {
namespace {

std::vector<Spend> spends_of(const std::vector<Token>& tokens) {
  std::vector<Spend> spends;
  spends.reserve(tokens.size());
  for (const Token& token : tokens) spends.push_back({token.text(), SpendContext::random()});
  return spends;
}

std::vector<RedeemOutcome> outcomes(const std::vector<Redemption>& results) {
  std::vector<RedeemOutcome> all;
  all.reserve(results.size());
  for (const Redemption& result : results) all.push_back(result.outcome);
  return all;
}

}  // namespace

TEST_CASE("each spend of a batch gets its own outcome, and a forgery burns nothing") {
  const Town town;
  town.create("t", {}, GENERATE(Suite::g1_basic, Suite::rsa));
  town.create("cheap");
  const std::vector<Token> good = town.tokens("t", 3);
  Token forged = good[1];
  forged.signature = good[0].signature;
  Token unlisted = good[2];
  unlisted.key_version = 2;
  const Token cheap = town.tokens("cheap", 1).at(0);
  Token relabelled = cheap;
  relabelled.key_name = "t";

  std::vector<Spend> spends =
      spends_of({good[0], forged, good[1], good[0], unlisted, cheap, relabelled, forged});
  for (const std::string& junk : {std::string(), std::string("\xff'; --"), good[2].text() + "00",
                                  good[2].text().substr(0, 40), std::string(5 << 20, 'a')})
    spends.push_back({junk, SpendContext::random()});
  CHECK(outcomes(town.client.redeem_batch("t", spends)) ==
        std::vector{accepted, invalid, accepted, already_spent, unknown_key, unknown_key, invalid,
                    invalid, invalid, invalid, invalid, invalid, invalid});
  CHECK(town.spend(good[2]) == accepted);
  CHECK(town.spend(cheap) == accepted);

  CHECK(refusal([&] { town.client.redeem("t", good[0].text(), {}); }) == "INVALID_FIELD");
  CHECK(refusal([&] { town.client.redeem("none", good[0].text(), SpendContext::random()); }) ==
        "KEY_NOT_FOUND");
  CHECK_THROWS_AS(town.client.redeem_batch("t", {}), std::invalid_argument);
}

TEST_CASE("a token is one token however it is written") {
  const Town town;
  town.create("t");
  const Token token = town.tokens("t", 1).at(0);
  Token uncompressed = token;
  uncompressed.signature =
      group::Curve::named("bls12-381").decode(group::Group::g1, token.signature).encode(false);
  std::string upper = token.text();
  for (char& c : upper) c = static_cast<char>(std::toupper(c));

  std::vector<Spend> spends;
  for (const std::string& text : {uncompressed.text(), token.text(), "0x" + token.text(), upper,
                                  " \t" + token.text() + "\r\n"})
    spends.push_back({text, SpendContext::random()});
  CHECK(outcomes(town.client.redeem_batch("t", spends)) ==
        std::vector{accepted, already_spent, already_spent, already_spent, already_spent});
  CHECK(Token::parse("0X" + upper) == token);
}

TEST_CASE("of concurrent spends of a token, single and batched, exactly one wins") {
  const Town town;
  town.create("t");
  const std::vector<Token> tokens = town.tokens("t", 100);
  std::vector<std::future<std::vector<Redemption>>> batches;
  std::vector<std::future<Redemption>> singles;
  for (int round = 0; round < 6; ++round) {
    batches.push_back(town.client.async(&Client::redeem_batch, "t", spends_of(tokens)));
    for (const Token& token : tokens)
      singles.push_back(
          town.client.async(&Client::redeem, "t", token.text(), SpendContext::random()));
  }
  std::vector<int> wins(tokens.size());
  std::size_t seen = 0;
  const auto count = [&](const Redemption& result) {
    REQUIRE((result.accepted() ? !result.repeat : result.outcome == already_spent));
    wins[seen++ % tokens.size()] += result.accepted() ? 1 : 0;
  };
  for (auto& batch : batches) {
    for (const Redemption& result : batch.get()) count(result);
  }
  for (auto& single : singles) count(single.get());
  CHECK(wins == std::vector(tokens.size(), 1));
}

TEST_CASE("no acknowledged spend is lost to kill -9, and its context gets it again") {
  Town town;
  town.create("t");
  const std::vector<Spend> spends = spends_of(town.tokens("t", 600));
  Seeded random;
  std::size_t acknowledged = 0;
  for (int round = 0; round < 5; ++round) {
    const Client hasty({.server = town.server->address(), .insecure = true, .retry_timeout = 0ms});
    auto spending = std::async(std::launch::async, [&] {
      return complaint<ServiceError>([&] {
        for (; acknowledged < spends.size(); ++acknowledged) {
          if (!hasty.redeem("t", spends[acknowledged].token, spends[acknowledged].context)
                   .accepted())
            throw std::logic_error("a token was lost");
        }
      });
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(30 + random.below(60)));
    town.server->stop(SIGKILL);
    spending.get();
    town.start();
  }
  const std::vector<Redemption> again = town.client.redeem_batch("t", spends);
  for (std::size_t i = 0; i < spends.size(); ++i) {
    CAPTURE(i, acknowledged);
    REQUIRE(again[i].accepted());
    if (i != acknowledged) CHECK(again[i].repeat == (i < acknowledged));
  }
  CHECK(town.client.redeem("t", spends[0].token, SpendContext::random()).outcome == already_spent);
}

TEST_CASE("an expired key accepts only repeats, and then its spent set goes for good") {
  Town town;
  town.create("t", {.window = days(1), .grace = days(1), .renew = false});
  town.create("lasting");
  const std::vector<Token> tokens = town.tokens("t", 3);
  const Token lasting = town.tokens("lasting", 1).at(0);
  const SpendContext context = SpendContext::random();
  town.set_time(Town::dawn + days(2) - 1s);
  CHECK(town.client.redeem("t", tokens[0].text(), context).accepted());
  CHECK(town.spend(lasting) == accepted);

  town.set_time(Town::dawn + days(2));
  CHECK(town.spend(tokens[1]) == expired_key);
  CHECK(town.spend(tokens[0]) == expired_key);
  CHECK(town.client.redeem("t", tokens[0].text(), context).repeat);

  // More than one step of a purge deletes.
  town.database().execute(
      (std::string(
           "BEGIN; WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 25000)"
           " INSERT INTO spent SELECT 0, ") +
       (has_postgres() ? "int4send(i), ''" : "randomblob(16), randomblob(16)") +
       " FROM n; INSERT INTO unsummed VALUES (0, 0); COMMIT")
          .c_str());
  town.set_time(Town::dawn + days(9));
  REQUIRE(eventually([&] { return town.database().integer("SELECT count(*) FROM spent") == 1; }));
  CHECK(town.database().integer("SELECT count(*) FROM issuances") == 1);
  CHECK(town.charged("t") == 3);
  CHECK(town.spend(lasting) == already_spent);

  town.set_time(Town::dawn);
  CHECK(town.spend(tokens[0]) == expired_key);
  CHECK(refusal([&] { town.tokens("t", 1); }) == "KEY_EXPIRED");
}

TEST_CASE("a disabled key leaves its tokens unjudged, and a destroyed one ends them") {
  const Town town;
  town.create("t");
  const std::vector<Token> tokens = town.tokens("t", 2);
  town.client.disable_key("t");
  CHECK(town.spend(tokens[0]) == suspended);
  town.client.enable_key("t");
  CHECK(town.spend(tokens[0]) == accepted);
  town.client.disable_key("t");
  town.client.destroy_key("t", 1);
  CHECK(town.spend(tokens[1]) == expired_key);
}

TEST_CASE("the server keeps nothing of a token, spent or not", "[sqlite]") {
  Town town;
  town.create("t");
  const Token token = town.tokens("t", 1).at(0);
  const SpendContext context = SpendContext::random();
  REQUIRE(town.client.redeem("t", token.text(), context).accepted());
  town.server->stop();
  std::string kept = town.server->process().standard_error();
  for (const auto& entry : std::filesystem::directory_iterator(town.data.path()))
    kept += (std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str();
  REQUIRE(kept.find("IssueTokens") != std::string::npos);
  for (const ByteView part :
       {ByteView(token.message), ByteView(token.signature), ByteView(context.bytes)})
    CHECK(kept.find(std::string(part.begin(), part.end())) == std::string::npos);
  CHECK(kept.find("Redeem") == std::string::npos);
}

}  // namespace pairgate::test
