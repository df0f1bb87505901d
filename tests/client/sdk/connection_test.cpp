#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "connection/backoff.hpp"
#include "mock_server.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using Code = ServiceError::Code;
using Fault = MockServer::Fault;

// A loopback port of this test's own, which refuses connections until it listens, and then accepts
// them without a word.
class MutePort {
 public:
  MutePort() {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (socket_ < 0 || bind(socket_, generic, size) != 0 ||
        getsockname(socket_, generic, &size) != 0)
      throw std::runtime_error("cannot bind a loopback port");
    port_ = ntohs(address.sin_port);
  }
  ~MutePort() { close(socket_); }

  void start_listening() const { REQUIRE(listen(socket_, 1) == 0); }
  std::string address(const std::string& host = "127.0.0.1") const {
    return host + ':' + std::to_string(port_);
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  int port_ = 0;
};

bool mentions(const std::exception& error, const std::string& text) {
  return std::string(error.what()).find(text) != std::string::npos;
}

TEST_CASE("plaintext needs the insecure option and a loopback address, and takes no credential") {
  const MockServer plaintext;
  const ServiceError error =
      service_error([&] { Client({.server = plaintext.options().server}).server_info(); });
  CHECK(mentions(error, "failed the TLS handshake"));
  ClientOptions with_key = plaintext.options();
  with_key.api_key = std::string(40, 'k');
  CHECK_THROWS_AS(Client(with_key), std::invalid_argument);

  CHECK_THROWS_WITH(
      Client({.profile = "/dev/null"}),
      R"("/dev/null" names no server: add server = "HOST:PORT" to it, or give the address)");

  const MutePort port;
  for (const std::string& server : {port.address("0.0.0.0"), port.address("[::]"),
                                    std::string("127.0.0.1"), std::string("127.0.0.1:0")})
    CHECK_THROWS_AS(Client({.server = server, .insecure = true}), std::invalid_argument);
}

TEST_CASE("a timeout must be positive, and may be as long as the type allows") {
  const MockServer server;
  ClientOptions options = server.options();
  options.connect_timeout = options.request_timeout = std::chrono::milliseconds::max();
  CHECK(Client(options).verify(numbered_item(1)).detail == "1");
  options.request_timeout = {};
  CHECK_THROWS_AS(Client(options), std::invalid_argument);
}

TEST_CASE("an absent server is an error that names it, from every call") {
  const MutePort port;
  const Client client({.server = port.address(), .insecure = true});
  const std::vector<VerifyItem> items(1);
  const std::vector<Bytes> signatures(1);
  for (const ServiceError& error : {
           service_error([&] { client.server_info(); }),
           service_error([&] { client.verify({}); }),
           service_error([&] { client.verify_batch(items); }),
           service_error([&] { client.verify_stream([] { return VerifyItem(); }, {}); }),
           service_error([&] { client.aggregate(Suite::g1_basic, signatures); }),
       }) {
    CHECK(error.code() == Code::unavailable);
    CHECK(mentions(error, port.address()));
  }
}

TEST_CASE("a port that accepts and says nothing is given up on") {
  const MutePort port;
  port.start_listening();
  const Client client({.server = port.address(),
                       .insecure = true,
                       .connect_timeout = std::chrono::milliseconds(200)});
  CHECK(service_error([&] { client.verify({}); }).code() == Code::deadline_exceeded);
}

TEST_CASE("a request that is never answered is given up on") {
  const MockServer server(Fault::silent);
  ClientOptions options = server.options();
  options.request_timeout = std::chrono::milliseconds(200);
  const std::vector<VerifyItem> items(1);
  CHECK(service_error([&] { Client(options).verify_batch(items); }).code() ==
        Code::deadline_exceeded);
}

TEST_CASE("a refusal keeps its code and reason, and its text cannot drive a terminal") {
  const MockServer server(Fault::overloaded);
  const std::vector<VerifyItem> items(1);
  const ServiceError error = service_error([&] { Client(server.options()).verify_batch(items); });
  CHECK(error.code() == Code::resource_exhausted);
  CHECK(error.reason() == "OVERLOADED");
  CHECK(mentions(error, "full?[2J"));
}

TEST_CASE("a refusal with a hint is waited out, in a call and in a stream") {
  const MockServer server(Fault::busy_twice, 1);
  const Client client(server.options());
  const auto start = std::chrono::steady_clock::now();
  CHECK(verifies_in_order(client, 5 * MockServer::max_items, GENERATE(false, true)));
  CHECK(std::chrono::steady_clock::now() - start >= 2 * MockServer::retry_hint);
  CHECK(server.requests() == 5 + 2);
}

TEST_CASE("a call or a stream that the server cancels is an outage, and is sent again") {
  const MockServer server(Fault::cancels_twice, 1);
  ClientOptions options = server.options();
  const bool in_a_stream = GENERATE(false, true);
  const auto verify = [&] {
    return verifies_in_order(Client(options), 5 * MockServer::max_items, in_a_stream);
  };
  SECTION("with retries") { CHECK(verify()); }
  SECTION("without") {
    options.retry_timeout = {};
    CHECK(service_error(verify).code() == Code::unavailable);
  }
}

TEST_CASE("a hint that outlasts the retry timeout is passed on") {
  const MockServer server(Fault::busy_twice);
  ClientOptions options = server.options();
  options.retry_timeout = MockServer::retry_hint / GENERATE(2, 1000);
  const std::vector<VerifyItem> items(1);
  CHECK(service_error([&] { Client(options).verify_batch(items); }).retry_after() ==
        MockServer::retry_hint);
  CHECK(server.requests() == 1);
}

TEST_CASE("waits are never shorter than the hint, spread out, and end at the timeout") {
  using std::chrono::milliseconds;
  constexpr milliseconds hint(100);
  constexpr milliseconds timeout(60'000);
  wire::Backoff backoff(timeout);
  const auto start = std::chrono::steady_clock::now();
  auto now = start;
  std::vector<milliseconds> waits;
  while (const auto wait = backoff.next_wait(hint, now)) now += waits.emplace_back(*wait);
  CHECK(waits.at(0) <= hint + milliseconds(20));
  CHECK(*std::min_element(waits.begin(), waits.end()) >= hint);
  CHECK(*std::max_element(waits.begin(), waits.end()) > 2 * hint);
  CHECK(now - start <= timeout);
  CHECK(now - start > timeout - hint);
  CHECK_FALSE(wire::Backoff(timeout).next_wait({}, now));
}

TEST_CASE("limits that no request can meet are an error") {
  const MockServer server(Fault::no_limits);
  CHECK(service_error([&] { Client(server.options()).verify({}); }).reason() == "BAD_RESPONSE");
}

TEST_CASE("proxy settings are ignored") {
  const MutePort proxy;
  // NOLINTBEGIN(concurrency-mt-unsafe): no server or client is running during either change
  setenv("grpc_proxy", ("http://" + proxy.address()).c_str(), 1);
  setenv("no_grpc_proxy", "none.invalid", 1);
  {
    const MockServer server;
    CHECK(Client(server.options()).server_info().limits.max_batch_items == MockServer::max_items);
  }
  unsetenv("grpc_proxy");
  unsetenv("no_grpc_proxy");
  // NOLINTEND(concurrency-mt-unsafe)
}

}  // namespace
}  // namespace pairgate::test
