// What a store promises. Each case runs on SQLite, and on PostgreSQL.
#include <future>
#include <random>

#include "fixture.hpp"
#include "store/schema.hpp"
#include "store/spent_sums.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {
namespace {

using callers::Caller;
using keys::Charge;
using keys::Mark;
using Result = Charge::Result;
using enum RedeemOutcome;

Charge charge_of(const token_list::EntryPtr& key, const std::string& caller, Bytes id,
                 std::uint64_t count, std::uint64_t quota = 0) {
  return {key, caller, std::move(id), {static_cast<std::uint8_t>(count)}, count, quota, true};
}

Result commit(Replica& replica, Charge charge) {
  replica.store->commit(std::array{&charge}, {});
  return charge.result;
}

template <class Mark>
std::vector<Mark*> pointers_to(std::vector<Mark>& all) {
  std::vector<Mark*> pointers;
  pointers.reserve(all.size());
  for (Mark& each : all) pointers.push_back(&each);
  return pointers;
}

TEST_CASE("keys and their list reach another server, whole or as changes") {
  Pair pair(GENERATE(false, true));
  auto& [database, folder, first, second] = pair;
  first.ring.create({"a"}, std::string("id\0\xff", 4));
  first.token_key("t");
  CHECK(second.catch_up());
  first.ring.rotate("a", "");
  first.ring.disable("a", 1);
  first.ring.destroy("a", 1);
  first.token_key("u");
  CHECK(second.catch_up());
  CHECK_FALSE(second.catch_up());

  const Replica third(database, folder.path());
  const ByteView message = view_of("m");
  for (const keys::KeyRing* ring : {&std::as_const(second.ring), &third.ring}) {
    CHECK((ring->size() == 3 && ring->faults().empty()));
    CHECK(ring->find("a")->versions.at(0).state == KeyState::destroyed);
    CHECK(ring->sign("a", 0, {&message, 1}).signatures ==
          first.ring.sign("a", 2, {&message, 1}).signatures);
    CHECK(ring->token_keys()->statement() == first.ring.token_keys()->statement());
    CHECK(ring->secret_for("x") == first.ring.secret_for("x"));
    CHECK(ring->secret_for("x") != first.ring.secret_for("y"));
  }
  CHECK(second.ring.create({"a"}, std::string("id\0\xff", 4))->versions.size() == 2);
}

TEST_CASE("a change that rests on stale records is refused") {
  Pair pair(GENERATE(false, true));
  pair.second.catch_up();
  pair.first.catch_up();
  pair.first.ring.create({"k"}, "");
  CHECK(refusal_of<Refusal>([&] { pair.second.ring.create({"k"}, ""); }) == "STORAGE_FAILED");
  CHECK(refusal_of<Refusal>([&] { pair.second.store->put_caller({"c"}); }) == "STORAGE_FAILED");
  CHECK(pair.second.catch_up());
  CHECK(refusal_of<Refusal>([&] { pair.second.ring.create({"k"}, ""); }) == "KEY_EXISTS");
  CHECK_NOTHROW(pair.second.store->put_caller({"c"}));
}

TEST_CASE("callers come back whole and in order, and are replaced whole") {
  Pair pair(GENERATE(false, true));
  Caller full{
      "a'--", {{{"sign", "verify"}, {"z*", "a*"}}, {{"*"}, {}, {"é"}}}, 4'000'000'000, {}, 5};
  full.credentials = {{callers::Credential::Kind::certificate, {9}, {8}, 7, 6}, {.digest = {1}}};
  pair.first.store->put_caller(full);
  pair.first.store->put_caller({"B"});
  CHECK(pair.second.store->load_callers() == std::vector<Caller>{{"B"}, full});
  pair.first.store->put_caller({full.name});
  pair.first.store->delete_caller("B");
  CHECK(pair.second.store->load_callers() == std::vector<Caller>{{full.name}});
}

TEST_CASE("a charge is made once, within its quota and its cap") {
  Pair pair(GENERATE(false, true));
  const auto key = pair.first.token_key("t", 10);
  CHECK(commit(pair.first, charge_of(key, "ann", {1}, 4, 6)) == Result::charged);
  CHECK(commit(pair.second, charge_of(key, "ann", {1}, 4, 6)) == Result::repeat);
  CHECK(commit(pair.second, charge_of(key, "ann", {1}, 2, 6)) == Result::id_reused);
  CHECK(commit(pair.second, charge_of(key, "ann", {2}, 3, 6)) == Result::over_quota);
  CHECK(commit(pair.second, charge_of(key, "ann", {0, 9}, 2, 6)) == Result::charged);
  Charge large = charge_of(key, "Bob", {1}, 5);
  pair.first.store->preview(large);
  CHECK((large.result == Result::over_cap && large.remaining == 4));
  CHECK(commit(pair.first, charge_of(key, "Bob", {1}, 4)) == Result::charged);

  store::Store& store = *pair.second.store;
  CHECK(store.meters(0, {}, 1).at(0).caller == "Bob");
  CHECK(store.meters(0, "Bob", 9).at(0).issued == 6);
  CHECK(store.issuances("ann", {}, 9).at(0).request_id == Bytes{0, 9});
  CHECK(store.issuances("ann", Bytes{0, 9}, 9).size() == 1);
}

TEST_CASE("spends in a group come out as if they came one after another") {
  Pair pair(GENERATE(false, true));
  const std::array keys{pair.first.token_key("t"), pair.first.token_key("u")};
  std::mt19937_64 random(seed());
  const auto draw = [&](int bound) { return static_cast<std::uint8_t>(random() % bound); };
  std::map<std::pair<std::size_t, Mark::Digest>, Mark::Digest> spent;
  for (int round = 0; round < 12; ++round) {
    std::vector<Mark> marks(1 + draw(60));
    const bool is_expired = round % 4 == 3;
    for (Mark& mark : marks)
      mark = {keys[draw(2)].get(),
              {static_cast<std::uint8_t>(255 - 3 * draw(80))},
              {draw(3)},
              is_expired};
    (round % 2 == 0 ? pair.first : pair.second).store->commit({}, pointers_to(marks));
    for (const Mark& mark : marks) {
      const auto earlier = spent.find({mark.key->position, mark.token});
      const bool is_repeat = earlier != spent.end() && earlier->second == mark.spender;
      const RedeemOutcome unless_repeat = earlier == spent.end() ? accepted : already_spent;
      REQUIRE(mark.repeat == is_repeat);
      REQUIRE(mark.outcome == (is_repeat ? accepted : is_expired ? expired_key : unless_repeat));
      if (!is_expired) spent.insert({{mark.key->position, mark.token}, mark.spender});
    }
  }
}

TEST_CASE("servers that race accept each token once, and never pass a quota") {
  Pair pair(GENERATE(false, true));
  const std::array keys{pair.first.token_key("t"), pair.first.token_key("u")};
  const auto race = [&](std::uint8_t racer) {
    std::mt19937_64 random(seed() + racer);
    std::pair<int, int> won;
    for (std::uint8_t round = 0; round < 15; ++round) {
      std::vector<Mark> marks;
      marks.reserve(200);
      for (std::uint8_t i = 0; i < 200; ++i)
        marks.push_back({keys[i % 2].get(), {round, i}, {racer}});
      std::shuffle(marks.begin(), marks.end(), random);
      Charge charge = charge_of(keys[0], "ann", {racer, round}, 3, 100);
      (racer % 2 == 0 ? pair.first : pair.second)
          .store->commit(std::array{&charge}, pointers_to(marks));
      for (const Mark& mark : marks) won.first += mark.outcome == accepted ? 1 : 0;
      won.second += charge.result == Result::charged ? 3 : 0;
    }
    return won;
  };
  std::vector<std::future<std::pair<int, int>>> racers;
  racers.reserve(6);
  for (std::uint8_t racer = 0; racer < 6; ++racer)
    racers.push_back(std::async(std::launch::async, race, racer));
  std::pair<int, int> total;
  for (auto& racer : racers) {
    const auto [spends, charged] = racer.get();
    total = {total.first + spends, total.second + charged};
  }
  CHECK(total == std::pair(15 * 200, 99));
  CHECK(pair.first.store->meters(0, {}, 9).at(0).issued == 99);
  CHECK_NOTHROW(pair.check_whole());
}

TEST_CASE("a suspended key spends nothing, and a purged one is gone for good") {
  Pair pair(GENERATE(false, true));
  const auto key = pair.first.token_key("t");
  const auto lasting = pair.first.token_key("u");
  CHECK(commit(pair.first, charge_of(key, "ann", {1}, 4)) == Result::charged);
  CHECK(pair.first.spend(key, 1).outcome == accepted);
  CHECK(pair.first.spend(lasting, 1).outcome == accepted);

  CHECK(pair.first.store->suspend() == 2);
  CHECK(pair.second.spend(key, 2).outcome == suspended);
  CHECK(pair.second.spend(key, 1, 2).outcome == already_spent);
  CHECK(pair.second.spend(key, 1).repeat);
  CHECK(pair.first.store->resume(std::array{key, lasting}) == 2);
  CHECK(pair.second.spend(key, 2).outcome == accepted);

  pair.first.catch_up();
  CHECK(pair.first.store->purge(*key));
  CHECK(pair.first.store->purge(*key));
  CHECK(pair.second.store->standings() == keys::Standings{{1, keys::Standing::open}});
  CHECK(pair.second.spend(key, 1).outcome == expired_key);
  CHECK(commit(pair.second, charge_of(key, "ann", {2}, 4)) == Result::closed);
  CHECK(pair.second.spend(lasting, 1, 2).outcome == already_spent);
  CHECK(pair.raw().integer("SELECT count(*) FROM spent") == 1);
  CHECK(pair.raw().integer("SELECT count(*) FROM issuances") == 0);
  CHECK_NOTHROW(pair.check_whole());
}

TEST_CASE("sums that are made in steps, with spends between them, are true") {
  Pair pair(GENERATE(false, true));
  const auto key = pair.first.token_key("t");
  sql::Database raw = pair.raw();
  raw.execute(
      std::string("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 80000)"
                  " INSERT INTO spent SELECT 0, ") +
      raw.either("randomblob(16), randomblob(16)", "decode(md5(i::text), 'hex'), int4send(i)") +
      " FROM n");
  CHECK(failure_of([&] { pair.check_whole(); }) == sql::Error::Kind::corrupt);
  raw.execute("INSERT INTO unsummed VALUES (0, 0)");
  std::uint8_t steps = 0;
  while (sql::transact(raw, sql::Access::write, [](auto& same) { return store::sum_some(same); })) {
    ++steps;
    CHECK(pair.first.spend(key, steps).outcome == accepted);
    CHECK(pair.second.spend(key, 255 - steps).outcome == accepted);
    CHECK_NOTHROW(pair.check_whole());
  }
  CHECK(steps > 1);
  CHECK(raw.integer("SELECT CAST(sum(count) AS BIGINT) FROM spent_sums") == 80'000 + 2 * steps);
}

TEST_CASE("a spend does not wait for another replica's open transaction") {
  Pair pair(true);
  const auto key = pair.first.token_key("t");
  sql::Database raw = pair.raw();
  sql::Transaction open(raw, sql::Access::shared_write);
  Mark same_bucket{key.get(), {1, 1}, {1}};
  store::write_marks(raw, std::array{&same_bucket});
  CHECK(pair.second.spend(key, 1).outcome == accepted);
  open.commit();
  CHECK_NOTHROW(pair.check_whole());
}

}  // namespace
}  // namespace pairgate::test
