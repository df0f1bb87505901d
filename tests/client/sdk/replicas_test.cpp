#include <array>
#include <atomic>
#include <fstream>
#include <future>
#include <thread>

#include "connection/channels.hpp"
#include "mock_server.hpp"
#include "pairgate/v1/verification.grpc.pb.h"
#include "support/catch.hpp"
#include "support/eventually.hpp"
#include "wire/address.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;
using Fault = MockServer::Fault;
using Names = std::vector<std::string>;

template <class... Servers>
ClientOptions over(const Servers&... servers) {
  std::string list = ((servers.options().server + ',') + ...);
  list.pop_back();
  return {.server = list, .insecure = true};
}

void ask(const Client& client, std::size_t times = 1) {
  for (std::size_t i = 0; i < times; ++i) {
    const std::vector<Verdict> verdicts = client.verify_batch(std::array{numbered_item(i)});
    REQUIRE(verdicts.at(0).detail == std::to_string(i));
  }
}

// How many of the client's next 12 calls reach this server.
std::size_t share_of(const MockServer& server, const Client& client) {
  const std::size_t before = server.requests();
  ask(client, 12);
  return server.requests() - before;
}

bool has_ipv6() {
  std::ifstream addresses("/proc/net/if_inet6");
  for (std::string word; addresses >> word;) {
    if (word == "00000000000000000000000000000001") return true;
  }
  return false;
}

TEST_CASE("a list is split at its commas, and each part is checked") {
  const auto list = wire::parse_addresses("a:1, [::1]:2 ,127.0.0.1:3");
  REQUIRE(list.size() == 3);
  CHECK(list[1].text() == "[::1]:2");
  for (const char* text : {"", ",", "a:1,", ",a:1", "a:1,,b:2", "a,b:2", "a:1 b:2", "a:1;b:2"})
    CHECK_THROWS_AS(wire::parse_addresses(text), std::invalid_argument);
  CHECK_THROWS_AS(wire::parse_address("a,b:2"), std::invalid_argument);

  std::string longest = "a:1";
  for (int count = 1; count < 64; ++count) longest += ",a:1";
  CHECK(wire::parse_addresses(longest).size() == 64);
  CHECK_THROWS_AS(wire::parse_addresses(longest + ",a:1"), std::invalid_argument);
}

// A client connects on first use, so none of these addresses is tried.
TEST_CASE("every address of an insecure list is loopback, and a TLS list has one name") {
  CHECK_NOTHROW(Client({.server = "localhost:1,127.0.0.2:1,[::1]:1", .insecure = true}));
  for (const char* list : {"127.0.0.1:1,0.0.0.0:1", "a.invalid:1,[::1]:1", "[::1]:1,[::1]:0"})
    CHECK_THROWS_AS(Client({.server = list, .insecure = true}), std::invalid_argument);

  CHECK_NOTHROW(Client({.server = "a.invalid:1,a.invalid:2"}));
  CHECK_NOTHROW(Client({.server = "a.invalid:1,b.invalid:1", .server_name = "all.invalid"}));
  CHECK_THROWS_WITH(Client({.server = "a.invalid:1,b.invalid:1"}),
                    "the servers a.invalid and b.invalid have different names: set server_name in "
                    "the profile to one that is in every replica's certificate");
}

TEST_CASE("calls are spread over the replicas that are healthy") {
  const std::array<MockServer, 3> replicas;
  const Client client(over(replicas[0], replicas[1], replicas[2]));
  CHECK(eventually([&] { return share_of(replicas[0], client) == 4; }));
  replicas[0].set_healthy(false);
  CHECK(eventually([&] { return share_of(replicas[0], client) == 0; }));
  CHECK(share_of(replicas[1], client) == 6);
  replicas[0].set_healthy(true);
  CHECK(eventually([&] { return share_of(replicas[0], client) == 4; }));
}

TEST_CASE("a new client passes over the dead and the unhealthy, even with no retries") {
  const std::array<MockServer, 3> replicas;
  replicas[0].stop();
  replicas[1].set_healthy(false);
  ClientOptions options = over(replicas[0], replicas[1], replicas[2]);
  options.retry_timeout = {};
  CHECK(share_of(replicas[2], Client(options)) == 12);
}

TEST_CASE("with no healthy replica, or one address, whichever server answers is asked") {
  const MockServer first;
  const MockServer second;
  first.set_healthy(false);
  second.set_healthy(false);
  CHECK(share_of(first, Client(first.options())) == 12);

  const Client client(over(first, second));
  CHECK(eventually([&] { return share_of(first, client) == 6; }));
  second.set_healthy(true);
  CHECK(eventually([&] { return share_of(first, client) == 0; }));
}

TEST_CASE("a refusal as unavailable goes on to another replica, but from one server is final") {
  const MockServer failing(Fault::unavailable);
  const MockServer working;
  CHECK(service_error([&] { ask(Client(failing.options())); }).reason() == "AUDIT_FAILED");
  CHECK(failing.requests() == 1);

  const Client client(over(failing, working));
  REQUIRE(eventually([&] {
    try {
      return share_of(failing, client) > 0;
    } catch (const ServiceError&) {
      return false;  // it had connected to only one
    }
  }));
  CHECK(share_of(working, client) == 12);
}

TEST_CASE("a call or a stream that is cut off is finished by another replica") {
  const MockServer dying(Fault::silent, 2);
  const MockServer spare;
  spare.set_healthy(false);
  const Client client(over(dying, spare));
  const std::jthread cut([&] {
    eventually([&] { return dying.requests() > 2; });
    spare.set_healthy(true);
    dying.stop();
  });

  CHECK(verifies_in_order(client, 10 * MockServer::max_items, GENERATE(false, true)));
  CHECK(spare.requests() >= 8);
}

TEST_CASE("a replica that never describes itself does not stop a new client") {
  const MockServer frozen(Fault::no_info);
  const MockServer working;
  ClientOptions options = over(frozen, working);
  options.connect_timeout = 200ms;
  const Client client(options);
  for (int i = 0; i < 4; ++i) CHECK(client.server_info().threads == 1);
}

TEST_CASE("when no replica can be reached, a call fails without using up the retry timeout") {
  const std::array<MockServer, 2> replicas;
  ClientOptions options = over(replicas[0], replicas[1]);
  options.retry_timeout = 24h;
  const Client client(options);
  if (GENERATE(true, false)) ask(client);
  for (const MockServer& replica : replicas) replica.stop();
  const ServiceError error = service_error([&] { ask(client); });
  CHECK(error.code() == ServiceError::Code::unavailable);
  CHECK(std::string(error.what()).starts_with("the server at " + options.server + " cannot be"));
}

TEST_CASE("a list may mix IPv4 with IPv6") {
  CHECK(wire::target_of({"127.0.0.1:1", "127.0.0.2:2"}) == "ipv4:127.0.0.1:1,127.0.0.2:2");
  CHECK(wire::target_of({"127.0.0.1:1", "[fe80::1%lo]:2"}) ==
        "ipv6:[::ffff:127.0.0.1]:1,[fe80::1%25lo]:2");

  if (!has_ipv6()) return;
  const MockServer four;
  const MockServer six(Fault::none, 0, "[::1]:0");
  ClientOptions options = four.options();
  options.server += ",[::1]:" + std::to_string(six.port());
  const Client client(options);
  CHECK(eventually([&] { return share_of(six, client) == 6; }));
}

TEST_CASE("a name keeps its addresses while its lookup is slow or fails") {
  const auto answers = std::make_shared<std::atomic<int>>(0);
  std::promise<void> release;
  const auto lookup = [answers, released = release.get_future().share()](const std::string& name) {
    if (name == "slow.invalid") {
      released.wait();
      return Names{"127.0.0.9"};
    }
    return ++*answers == 1 ? Names{"127.0.0.2", "[::1]"} : Names{};
  };
  wire::Resolver resolver(wire::parse_addresses("slow.invalid:1,both.invalid:2,localhost:3"),
                          lookup);

  std::set<std::string> expected{"127.0.0.1:3", "127.0.0.2:2", "[::1]:2"};
  CHECK(eventually([&] { return resolver.addresses(24h) == expected; }));
  CHECK(*answers == 1);
  CHECK(eventually([&] { return resolver.addresses(0s) != expected || *answers > 2; }));
  CHECK(resolver.addresses(0s) == expected);
  release.set_value();
  expected.insert("127.0.0.9:1");
  CHECK(eventually([&] { return resolver.addresses(24h) == expected; }));
}

TEST_CASE("one name's addresses share the calls, and the name is followed when they change") {
  const MockServer first;
  const std::string port = std::to_string(first.port());
  const MockServer second(Fault::none, 0, "127.0.0.2:" + port);
  const MockServer third(Fault::none, 0, "127.0.0.3:" + port);
  const auto stage = std::make_shared<std::atomic<std::size_t>>(0);
  const auto lookup = [stage](const std::string& /*name*/) {
    return std::array{Names{}, Names{"127.0.0.1", "[::ffff:127.0.0.2]"}, Names{"127.0.0.3"}}.at(
        *stage);
  };
  wire::Profile endpoint;
  endpoint.server = "replicas.invalid:" + port;
  wire::Channels channels(endpoint, {.insecure = true}, lookup);
  const auto call = [&] {
    const wire::Channel channel = channels.pick(std::chrono::steady_clock::now() + 30s);
    if (!channel) return false;
    grpc::ClientContext context;
    v1::VerifyResponse response;
    return v1::VerificationService::Stub(channel).Verify(&context, {}, &response).ok();
  };

  CHECK_FALSE(call());
  CHECK(channels.is_unreachable());
  ++*stage;
  CHECK(eventually([&] { return call() && first.requests() > 0 && second.requests() > 0; }));
  ++*stage;
  first.stop();
  second.stop();
  CHECK(eventually(call));
  CHECK(third.requests() == 1);
}

}  // namespace
}  // namespace pairgate::test
