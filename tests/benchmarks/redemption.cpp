#include "redemption.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "openssl/sha256.hpp"
#include "pairgate/client.hpp"
#include "server_process/server_process.hpp"
#include "server_process/test_database.hpp"
#include "spent_tokens.hpp"
#include "store/schema.hpp"
#include "workload.hpp"

namespace pairgate::bench {
namespace {

constexpr const char* key_name = "bench";
// With a million spent, this many fill the store's log. So each round pays for a checkpoint, which
// a median of single batches would hide.
constexpr std::size_t batches_in_a_round = 16;
constexpr std::size_t single_calls = 500;

Spend spend_of(const VerifyItem& item) {
  return {Token{key_name, 1, item.message.value_or(Bytes()), item.signature}.text(),
          SpendContext::random()};
}

// Marks `count` tokens spent under the one key: that of `message`, and random ones. The server
// makes their sums before its first spend.
void fill(sql::Database database, std::int64_t count, const Bytes& message) {
  const auto digest = openssl::Sha256().add(message).finish();
  database.run("INSERT INTO spent VALUES (0, ?, " + random_digest(database) + ')',
               ByteView(digest).first(16));
  database.execute("INSERT INTO unsummed VALUES (0, 0)");
  add_spent_tokens(database, count - 1);
}

// A server with one token key.
class Redeemer {
 public:
  explicit Redeemer(std::int64_t spent, bool is_postgres = false) : database_(is_postgres) {
    start();
    client_->import_key(key_name, key_.front(), KeyPurpose::token);
    const Workload sample = fresh_signatures(key_, 1);
    if (spent > 0) {
      server_->stop();
      fill(database_.open(store::database_file("", data_.path())), spent,
           sample.items[0].message.value_or(Bytes()));
      start();
      // This shows that the server looks in the set that was filled.
      expect(sample.items[0], RedeemOutcome::already_spent);
    }
    // This also puts the key in the server's cache, for both sides.
    expect(with_bad_signatures(sample, 1).items[0], RedeemOutcome::invalid);
  }

  // A finished token is an ordinary signature, so blinding would change nothing here.
  Workload fresh_tokens() const { return fresh_signatures(key_, batches_in_a_round * batch_size); }

  double redeem(const Workload& tokens) const {
    std::vector<Spend> spends(tokens.items.size());
    std::transform(tokens.items.begin(), tokens.items.end(), spends.begin(), spend_of);
    std::vector<Redemption> results;
    const auto call = [this](auto batch) { return client_->redeem_batch(key_name, batch); };
    const double seconds = wall_seconds_of([&] { results = in_steps(spends, batch_size, call); });
    for (const Redemption& each : results) {
      if (!each.accepted() || each.repeat) throw std::runtime_error("a fresh token was not spent");
    }
    expect(tokens.items.back(), RedeemOutcome::already_spent);
    return seconds / static_cast<double>(tokens.items.size());
  }

  double verify(const Workload& tokens) const {
    std::vector<Verdict> verdicts;
    const auto call = [this](auto batch) { return client_->verify_batch(batch); };
    const double seconds =
        wall_seconds_of([&] { verdicts = in_steps(tokens.items, batch_size, call); });
    tokens.check(verdicts);
    return seconds / static_cast<double>(tokens.items.size());
  }

  // One call after another, so that each pays for every round trip to the database.
  double singly(const Workload& tokens, bool redeems) const {
    const auto items = std::span(tokens.items).first(single_calls);
    return wall_seconds_of([&] {
             for (const VerifyItem& item : items) {
               if (redeems) {
                 expect(item, RedeemOutcome::accepted);
               } else if (!client_->verify(item).valid) {
                 throw std::runtime_error("a good signature was refused");
               }
             }
           }) /
           single_calls;
  }

 private:
  void start() {
    server_ = std::make_unique<test::ServerProcess>(
        data_, database_.with({"--insecure", "--threads", "1"}));
    client_ =
        std::make_unique<Client>(ClientOptions{.server = server_->address(), .insecure = true});
    client_->server_info();
  }

  void expect(const VerifyItem& token, RedeemOutcome outcome) const {
    const Spend spend = spend_of(token);
    if (client_->redeem(key_name, spend.token, spend.context).outcome != outcome)
      throw std::runtime_error("a token's outcome was not " + std::string(outcome_name(outcome)));
  }

  std::vector<bls::SecretKey> key_ = new_keys(Suite::g1_basic, 1);
  test::TestDatabase database_;
  test::ScratchFolder data_;
  std::unique_ptr<test::ServerProcess> server_;
  std::unique_ptr<Client> client_;
};

// The analyser loses track of a std::function inside an aggregate.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
Round round_on(const std::shared_ptr<const Redeemer>& redeemer) {
  const auto tokens = std::make_shared<const Workload>(redeemer->fresh_tokens());
  return {[=] { return redeemer->redeem(*tokens); }, [=] { return redeemer->verify(*tokens); }};
}

}  // namespace

std::vector<Race> redemption_races() {
  // Only a new server's set is empty, so each round has its own.
  const auto empty = [] { return round_on(std::make_shared<const Redeemer>(0)); };
  const auto full = [one = std::make_shared<const Redeemer>(million)] { return round_on(one); };
  const std::string kernel(kernel_name());
  return {{"from an empty spent set", kernel, empty, {0.6, "ifma"}},
          {"with a million already spent", kernel, full, {0.6, "ifma"}}};
}

std::vector<Race> postgres_races() {
  const auto postgres = std::make_shared<const Redeemer>(million, true);
  const auto sqlite = std::make_shared<const Redeemer>(million);
  const auto race = [&](const char* name, auto work) {
    const auto timed = [work](const std::shared_ptr<const Redeemer>& redeemer) -> Timed {
      return [=, tokens = redeemer->fresh_tokens()] { return work(*redeemer, tokens); };
    };
    return Race{name,
                std::string(kernel_name()),
                [=] { return Round{timed(postgres), timed(sqlite)}; },
                {}};
  };
  return {race("redemption in batches, a million spent", std::mem_fn(&Redeemer::redeem)),
          race("one redemption",
               [](const Redeemer& on, const Workload& some) { return on.singly(some, true); }),
          race("verification in batches", std::mem_fn(&Redeemer::verify)),
          race("one verification",
               [](const Redeemer& on, const Workload& some) { return on.singly(some, false); })};
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace pairgate::bench
