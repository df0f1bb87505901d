// A wallet against a server that tries to tag it, or that fails it.
#include "holder/issuing.hpp"
#include "town.hpp"

namespace pairgate::test {
namespace {

using token_list::KeyList;

TokenKey key_at(std::uint32_t version, sys_seconds start, const bls::SecretKey& secret) {
  return {.key_name = "t",
          .key_version = version,
          .suite = std::string(suite_id(Suite::g1_basic)),
          .public_key = secret.public_key(),
          .unblinding_key = blind::bls_scheme().unblinding_key(secret.bytes()),
          .announce_time = Town::dawn,
          .start_time = start,
          .end_time = start + days(1),
          .expire_time = start + days(9)};
}

bls::SecretKey new_secret() { return bls::SecretKey::generate(Suite::g1_basic); }

// It signs whatever it is sent, and has no record but of the ids.
struct ScriptedIssuer final : holder::Issuer {
  void add(const std::function<void(TokenKey&)>& change = {}) {
    secrets.push_back(new_secret());
    TokenKey key = key_at(static_cast<std::uint32_t>(secrets.size()),
                          Town::dawn + days(secrets.size() - 1), secrets.back());
    if (change) change(key);
    list.append(token_list::encode(key));
    list.accept(list_key.sign(list.statement(), token_list::signing_dst));
  }

  KeyList newer_list(KeyList /*known*/) const override { return list; }

  holder::IssueReply issue(const TokenKey& key, ByteView id, std::span<const Bytes> blinded,
                           int& attempts) const override {
    ++attempts;
    if (before_reply) before_reply();
    if (key.key_version == disabled)
      throw ServiceError(ServiceError::Code::failed_precondition, "KEY_DISABLED", "no");
    const bool is_new = charged.try_emplace({id.begin(), id.end()}, blinded.size()).second;
    holder::IssueReply reply{
        blind::bls_scheme().sign(secrets.at(key.key_version - 1).bytes(),
                                 std::vector<ByteView>(blinded.begin(), blinded.end())),
        !is_new};
    if (on_reply) on_reply(reply);
    return reply;
  }

  std::vector<holder::Issuance> issuances() const override { return {}; }
  void check_deadline() const override {}
  ServiceError bad_response(const std::string& what) const override {
    return {ServiceError::Code::internal, "BAD_RESPONSE", what};
  }

  std::size_t fetch(std::size_t count) {
    return holder::Issuing(file, *this, clock).issue("t", count);
  }
  std::vector<Token> ready() { return file.take("t", 9999, TokenState::ready, now); }

  std::size_t total_charged() const {
    std::size_t total = 0;
    for (const auto& [id, count] : charged) total += count;
    return total;
  }

  bls::SecretKey list_key = new_secret();
  KeyList list{list_key.public_key()};
  std::vector<bls::SecretKey> secrets;
  std::uint32_t disabled = 0;
  std::function<void()> before_reply;
  std::function<void(holder::IssueReply&)> on_reply;
  mutable std::map<Bytes, std::size_t> charged;

  sys_seconds now = Town::dawn;
  holder::Clock clock = [this] { return now; };
  ScratchFolder folder;
  holder::File file{folder.path() / "wallet", true, std::nullopt};
};

void lose_reply(holder::IssueReply& /*reply*/) {
  throw ServiceError(ServiceError::Code::unavailable, "", "lost");
}

}  // namespace

TEST_CASE("a list that breaks a rule is refused") {
  const auto fault = [](const std::function<void(TokenKey&, const TokenKey&)>& spoil) {
    ScriptedIssuer server;
    server.add();
    return complaint<KeyListError>(
        [&] { server.add([&](TokenKey& key) { spoil(key, server.list.entries()[0]->key); }); });
  };
  CHECK(fault([](auto&, auto&) {}).empty());
  CHECK_HAS(fault([](auto& key, auto&) { key.start_time -= 1s; }), "overlaps");
  CHECK_HAS(fault([](auto& key, auto&) { key.end_time -= 1s; }), "less than a day");
  CHECK_HAS(fault([](auto& key, auto&) { key.announce_time = key.start_time - 59min; }),
            "less than an hour ahead");
  CHECK_HAS(fault([](auto& key, auto&) { key.expire_time = key.end_time; }), "expires within");
  CHECK_HAS(fault([](auto& key, auto&) { key.key_version = 1; }), "out of order");
  CHECK_HAS(fault([](auto& key, auto& first) { key.public_key = first.public_key; }),
            "another entry's");
  CHECK_HAS(fault([](auto& key, auto&) { key.key_name = "\x1b[2J"; }), "malformed");
  CHECK_HAS(fault([](auto& key, auto&) { key.expire_time = sys_seconds::max(); }), "malformed");
  // A first window that was backdated could be open for a moment only.
  CHECK_HAS(
      fault([](auto& key, auto&) { key.key_name = "u", key.announce_time = key.end_time - 1s; }),
      "before it was announced");
}

TEST_CASE("no change to a saved list goes unnoticed") {
  ScriptedIssuer server;
  server.add();
  server.add();
  const Bytes encoding = server.list.published().encoding;
  CHECK(KeyList::decode(encoding).published().head == server.list.published().head);
  for (std::size_t i = 0; i < encoding.size(); ++i) {
    CAPTURE(i);
    Bytes changed = encoding;
    changed[i] ^= 2;
    CHECK_THROWS_AS(KeyList::decode(changed), KeyListError);
  }
}

TEST_CASE("a wallet refuses a key that it knows was not announced ahead, whatever its entry says") {
  ScriptedIssuer server;
  server.add();
  const std::chrono::minutes notice = GENERATE(30min, 60min);
  server.now += days(1) - notice;
  server.fetch(1);
  server.add();
  server.now += notice;
  CHECK(complaint<KeyListError>([&] { server.fetch(1); }).empty() == (notice == 60min));
}

TEST_CASE("a wallet sends nothing under a key whose halves differ") {
  ScriptedIssuer server;
  server.add([](TokenKey& key) {
    key.unblinding_key = key_at(1, Town::dawn, new_secret()).unblinding_key;
  });
  CHECK_HAS(complaint<KeyListError>([&] { server.fetch(1); }), "halves");
  CHECK(server.charged.empty());
}

TEST_CASE("a wallet keeps no token from a reply with a signature by another key") {
  ScriptedIssuer server;
  server.add();
  server.on_reply = [](holder::IssueReply& reply) {
    reply.blind_signatures[3] = new_secret().sign(Bytes{1});
  };
  CHECK_HAS(complaint<ServiceError>([&] { server.fetch(5); }),
            "not by the published key, at index 3");
  CHECK(server.ready().empty());
  server.on_reply = {};
  CHECK(server.fetch(5) == 5);
  CHECK(server.total_charged() == 5);
}

TEST_CASE("a request is on disk before it is sent") {
  ScriptedIssuer server;
  server.add();
  std::int64_t pending = 0;
  server.before_reply = [&] {
    pending = sql::open_sqlite(server.file.path()).integer("SELECT pending FROM keys");
  };
  server.fetch(7);
  CHECK(pending == 7);
}

TEST_CASE("a request whose key rotates before its retry is finished under the first key") {
  ScriptedIssuer server;
  server.add();
  server.add();
  server.on_reply = lose_reply;
  CHECK_THROWS_AS(server.fetch(50), ServiceError);
  server.on_reply = {};
  server.now += days(1);
  CHECK(server.fetch(60) == 60);
  CHECK(server.total_charged() == 60);
  const std::vector<Token> tokens = server.ready();
  CHECK(std::count_if(tokens.begin(), tokens.end(),
                      [](const Token& token) { return token.key_version == 1; }) == 50);
}

TEST_CASE("an order of several requests resumes where it stopped, even after a refusal") {
  ScriptedIssuer server;
  server.add();
  server.on_reply = [&](holder::IssueReply& reply) {
    if (server.charged.size() == 2) lose_reply(reply);
  };
  CHECK_THROWS_AS(server.fetch(1100), ServiceError);
  server.on_reply = {};
  server.before_reply = [] {
    throw ServiceError(ServiceError::Code::permission_denied, "NOT_GRANTED", "no");
  };
  CHECK(refusal([&] { server.fetch(1100); }) == "NOT_GRANTED");
  server.before_reply = {};
  CHECK(server.fetch(1100) == 1100);
  CHECK(server.total_charged() == 1100);
  CHECK(server.fetch(3) == 3);
  CHECK(server.ready().size() == 1103);
}

TEST_CASE("an order that is refused between two requests is not charged again") {
  ScriptedIssuer server;
  server.add();
  server.before_reply = [&] {
    if (server.charged.size() == 1)
      throw ServiceError(ServiceError::Code::failed_precondition, "KEY_DISABLED", "no");
  };
  CHECK(refusal([&] { server.fetch(1100); }) == "KEY_DISABLED");
  server.before_reply = {};
  CHECK(server.fetch(1100) == 1100);
  CHECK(server.total_charged() == 1100);
}

TEST_CASE("a request that waits on a disabled old key keeps no later order open") {
  ScriptedIssuer server;
  server.add();
  server.add();
  server.on_reply = lose_reply;
  CHECK_THROWS_AS(server.fetch(2), ServiceError);
  server.on_reply = {};
  server.disabled = 1;
  server.now += days(1);
  CHECK(server.fetch(5) == 5);
  CHECK(server.fetch(5) == 5);
  CHECK(server.ready().size() == 10);
  server.disabled = 0;
  CHECK(server.fetch(0) == 2);
}

TEST_CASE("a wallet gives up on a server that calls everything a repeat") {
  ScriptedIssuer server;
  server.add();
  server.on_reply = [](holder::IssueReply& reply) { reply.repeat = true; };
  CHECK(refusal([&] { server.fetch(1); }) == "BAD_RESPONSE");
}

TEST_CASE("a wallet whose rows do not fit its list is called damaged") {
  const Town town;
  town.create("t");
  town.wallet().issue(town.client, "t", 2);
  const auto change = [&](const std::string& sql) {
    sql::open_sqlite(town.path("wallet")).execute(("PRAGMA foreign_keys = OFF; " + sql).c_str());
  };
  SECTION("a token's key is not listed") {
    change(GENERATE("UPDATE tokens SET key = 1", "UPDATE tokens SET key = -1"));
    CHECK_HAS(complaint<WalletError>([&] { town.wallet().for_each([](const auto&...) {}); }),
              "damaged");
  }
  SECTION("a key's next index cannot be found") {
    change("UPDATE keys SET position = 5");
    CHECK_HAS(complaint<WalletError>([&] { town.wallet().issue(town.client, "t", 1); }), "damaged");
    CHECK(town.charged("t") == 2);
  }
}

}  // namespace pairgate::test
