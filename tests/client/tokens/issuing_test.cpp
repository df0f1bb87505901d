#include <grpcpp/create_channel.h>

#include "blind/blind.hpp"
#include "pairgate/admin.hpp"
#include "pairgate/v1/tokens.grpc.pb.h"
#include "support/eventually.hpp"
#include "town.hpp"
#include "wire/error_info.hpp"

namespace pairgate::test {
namespace {

// Calls without a wallet, for what it would never send.
class RawIssuer {
 public:
  explicit RawIssuer(const Town& town) : stub_(channel_to(town.server->address())) {}

  // "charged", "repeat", or the refusal's reason.
  std::string issue(const std::string& id, const std::vector<std::string>& messages,
                    std::uint32_t version = 1, const std::string& name = "t") {
    v1::IssueTokensRequest request;
    request.set_key_name(name);
    request.set_key_version(version);
    request.set_request_id(id);
    for (const std::string& message : messages) request.add_blinded_messages(message);
    grpc::ClientContext context;
    v1::IssueTokensResponse response;
    error = wire::error_info(stub_.IssueTokens(&context, request, &response));
    signatures.assign(response.blind_signatures().begin(), response.blind_signatures().end());
    if (!error.reason.empty()) return error.reason;
    return response.repeat() ? "repeat" : "charged";
  }

  std::vector<std::string> signatures;
  wire::ErrorInfo error;

 private:
  static std::shared_ptr<grpc::Channel> channel_to(const std::string& address) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  }

  v1::TokenService::Stub stub_;
};

std::vector<std::string> points(std::size_t count) {
  const auto key = bls::SecretKey::generate(Suite::g2_basic);
  return {count, std::string(key.public_key().begin(), key.public_key().end())};
}

TokenKey listed(const StoredKey& key) { return key.versions.back().token_key.value_or(TokenKey()); }

}  // namespace

TEST_CASE("the same request is charged once, and its id takes no other content") {
  Town town;
  town.create("t");
  town.create("other");
  RawIssuer raw(town);
  const auto messages = points(GENERATE(3, 700));
  REQUIRE(raw.issue("a", messages) == "charged");
  const auto first = raw.signatures;
  town.server->stop(SIGKILL);
  town.start();

  RawIssuer again(town);
  CHECK(again.issue("a", messages) == "repeat");
  CHECK((again.signatures == first));
  CHECK(again.issue("a", points(messages.size())) == "REQUEST_ID_REUSED");
  CHECK(again.issue("a", {messages[0]}) == "REQUEST_ID_REUSED");
  CHECK(again.issue("a", messages, 1, "other") == "REQUEST_ID_REUSED");
  CHECK(town.charged("t") == messages.size());
  CHECK(town.charged("other") == 0);
  CHECK(town.database().integer("SELECT sum(length(digest)) FROM issuances") == 32);
}

TEST_CASE("a malformed request is refused whole, and costs nothing") {
  const Town town;
  town.create("t");
  town.client.create_key("signer", KeyPurpose::sign);
  RawIssuer raw(town);
  auto messages = points(1200);
  messages[1100] = '\x80' + std::string(47, '\0');  // (0, 2), of order 3
  CHECK(raw.issue("a", messages) == "BAD_BLINDED_MESSAGE");
  CHECK(raw.error.metadata.at("index") == "1100");
  CHECK(raw.issue("a", {}) == "EMPTY_BATCH");
  CHECK(raw.issue("a", points(4097)) == "TOO_MANY_ITEMS");
  CHECK(raw.issue("", points(1)) == "INVALID_FIELD");
  CHECK(raw.issue("a", points(1), 0) == "INVALID_FIELD");
  CHECK(raw.issue("a", points(1), 2) == "KEY_NOT_FOUND");
  // It would forge that key's signatures.
  CHECK(raw.issue("a", points(1), 1, "signer") == "KEY_NOT_FOUND");
  CHECK(refusal([&] { town.client.sign("t", Bytes{1}); }) == "WRONG_PURPOSE");
  CHECK(refusal([&] { town.client.extract_key("t", "ann"); }) == "WRONG_PURPOSE");
  CHECK(town.charged("t") == 0);
  CHECK(raw.issue("a", points(1)) == "charged");
}

TEST_CASE("concurrent requests never pass the cap") {
  const Town town;
  town.create("t", {.cap = 25});
  const auto messages = points(2);
  std::vector<std::future<std::string>> results;
  results.reserve(24);
  for (int i = 0; i < 24; ++i)
    results.push_back(std::async(
        std::launch::async, [&, i] { return RawIssuer(town).issue(std::to_string(i), messages); }));
  std::map<std::string, int> counts;
  for (auto& result : results) ++counts[result.get()];
  CHECK(counts == std::map<std::string, int>{{"charged", 12}, {"CAP_REACHED", 12}});
  RawIssuer raw(town);
  CHECK(raw.issue("many", points(600)) == "CAP_REACHED");
  CHECK(raw.error.metadata.at("remaining") == "1");
  CHECK(raw.issue("last", points(1)) == "charged");
  CHECK(town.charged("t") == 25);
}

TEST_CASE("a version issues in its window alone, and repeats until it expires") {
  Town town;
  town.create("t", {.window = days(1), .grace = days(1), .renew = false});
  CHECK(listed(town.client.rotate_key("t").key).start_time == Town::dawn + days(1));
  RawIssuer raw(town);
  const auto messages = points(2);
  town.set_time(Town::dawn + days(1) - 1s);
  CHECK(raw.issue("a", messages) == "charged");
  CHECK(raw.issue("b", messages, 2) == "NOT_ISSUING");
  CHECK(raw.error.retry_after == 1s);

  town.set_time(Town::dawn + days(1));
  CHECK(raw.issue("b", messages) == "NOT_ISSUING");
  CHECK(raw.issue("a", messages) == "repeat");
  CHECK(raw.issue("b", messages, 2) == "charged");
  town.client.disable_key("t", 1);
  CHECK(raw.issue("a", messages) == "KEY_DISABLED");
  town.set_time(Town::dawn + days(2));
  CHECK(raw.issue("a", messages) == "KEY_EXPIRED");
}

TEST_CASE("the server lists no version that breaks the rules") {
  Town town;
  const auto fault = [&](const TokenTerms& terms) {
    return complaint<ServiceError>([&] { town.create("t", terms); });
  };
  CHECK_HAS(fault({.window = 23h}), "from a day");
  CHECK_HAS(fault({.window = -1h}), "from a day");
  CHECK_HAS(fault({.grace = 59min}), "from an hour");
  CHECK_HAS(fault({.cap = 0}), "a cap");
  CHECK_HAS(fault({.cap = (std::uint64_t{1} << 40) + 1}), "a cap");
  CHECK_HAS(fault({.start_time = Town::dawn - 1h}), "in the past");
  CHECK_HAS(fault({.start_time = sys_seconds::max()}), "ten years");
  CHECK(refusal([&] {
          town.client.create_key("s", KeyPurpose::sign, Suite::g1_basic, {}, {.cap = 1});
        }) == "INVALID_FIELD");
  CHECK(refusal([&] { town.client.create_key("s", KeyPurpose::sign, Suite::rsa); }) ==
        "INVALID_FIELD");
  CHECK(town.client.token_keys().keys.empty());

  const TokenKey first = listed(town.create("t", {.window = days(2), .quota = 9, .renew = false}));
  CHECK(first.cap == std::uint64_t{1} << 30);
  const auto rotation_fault = [&](sys_seconds start) {
    return complaint<ServiceError>([&] { town.client.rotate_key("t", {.start_time = start}); });
  };
  CHECK_HAS(rotation_fault(first.end_time - 1s), "overlap");
  town.set_time(first.end_time - 10min);
  CHECK_HAS(rotation_fault(first.end_time), "announced");
  const TokenKey second = listed(town.client.rotate_key("t").key);
  CHECK(second.start_time == first.end_time + 50min);
  CHECK((second.end_time - second.start_time == days(2) && second.quota == 9 && !second.renew));
}

TEST_CASE("one secret issues under one name, or its tokens could be spent twice") {
  const Town town;
  const auto secret = bls::SecretKey::generate(Suite::g1_basic);
  town.client.import_key("t", secret, KeyPurpose::token);
  CHECK(refusal([&] { town.client.import_key("u", secret, KeyPurpose::token); }) ==
        "SECRET_IN_USE");
  const Token token = town.tokens("t", 1).at(0);
  CHECK(token.signature == secret.sign(token.message));
}

TEST_CASE("a key announces its next version halfway through its window, and wallets follow") {
  Town town;
  town.create("t", {.window = days(2)});
  town.create("once", {.window = days(2), .renew = false});
  CHECK(town.tokens("t", 1).at(0).key_version == 1);
  town.set_time(Town::dawn + days(1));
  REQUIRE(eventually([&] { return town.client.get_key("t").versions.size() == 2; }));
  CHECK(town.tokens("t", 1).at(0).key_version == 1);
  town.set_time(Town::dawn + days(2));
  CHECK(town.tokens("t", 1).at(0).key_version == 2);
  CHECK(refusal([&] { town.tokens("once", 1); }) == "NOT_ISSUING");

  // A wallet whose clock is a little behind is sent on to the next version, but not one far behind.
  const auto behind = [&](std::chrono::seconds lag) {
    Wallet wallet(town.path(std::to_string(lag.count())),
                  {.clock = [&] { return town.now.load() - lag; }});
    wallet.issue(town.client, "t", 1);
    return wallet.balance().at(0).key_version;
  };
  CHECK(behind(1min) == 2);
  CHECK(refusal([&] { behind(10min); }) == "NOT_ISSUING");
}

TEST_CASE("a list longer than a page reaches a wallet whole") {
  const Town town;
  town.create("t", {.window = days(1), .renew = false});
  town.tokens("t", 1);
  for (int i = 0; i < 135; ++i) town.client.rotate_key("t");
  town.tokens("t", 1);
  CHECK(town.wallet().token_keys().keys.size() == 136);
  CHECK(town.wallet().token_keys().head == town.client.token_keys().head);
}

TEST_CASE("each caller has its own meter, quota, record and spends") {
  const ScratchFolder data;
  const ServerProcess server(data, {});
  const ClientOptions options{.profile = data.path() / "admin.toml"};
  const Client operator_client(options);
  const Admin admin(options);
  const auto enrol = [&](const std::string& name, const std::string& operation,
                         std::uint32_t quota = 0) {
    admin.create_caller(name, {{{operation}, {"t"}}}, 0, quota);
    admin.issue_profile(name, CredentialKind::certificate, data.path() / name);
    return Client({.profile = data.path() / name});
  };
  operator_client.create_key("t", KeyPurpose::token, Suite::g1_basic, {}, {.quota = 5});
  operator_client.create_key("u", KeyPurpose::token);
  const Client ann = enrol("ann", "tokens.issue");
  const Client bob = enrol("bob", "tokens.issue", 8);
  Wallet anns(data.path() / "ann.wallet");
  Wallet bobs(data.path() / "bob.wallet");
  CHECK(refusal([&] { anns.issue(ann, "t", 6); }) == "QUOTA_EXCEEDED");
  CHECK(anns.issue(ann, "t", 5) == 5);
  CHECK(refusal([&] { anns.issue(ann, "t", 1); }) == "QUOTA_EXCEEDED");
  CHECK(refusal([&] { anns.issue(ann, "u", 1); }) == "NOT_GRANTED");
  CHECK(bobs.issue(bob, "t", 8) == 8);
  const std::vector<TokenUsage> usage = operator_client.token_usage("t");
  REQUIRE(usage.size() == 2);
  CHECK((usage[0].caller == "ann" && usage[0].issued == 5 && usage[1].issued == 8));
  CHECK(Wallet::restore(data.path() / "stolen", anns.seed(), bob).balance().empty());

  const std::string token = anns.take_many("t", 1).at(0).text();
  const SpendContext context = SpendContext::random();
  CHECK(refusal([&] { ann.redeem("t", token, context); }) == "NOT_GRANTED");
  const Client shop = enrol("shop", "tokens.redeem");
  CHECK(shop.redeem("t", token, context).accepted());
  CHECK(enrol("rival", "tokens.redeem").redeem("t", token, context).outcome == already_spent);
  CHECK(shop.redeem("t", token, context).repeat);

  // The list needs no login, so even a caller that is gone can read it.
  admin.delete_caller("ann");
  CHECK(ann.token_keys().head == operator_client.token_keys().head);
}

}  // namespace pairgate::test
