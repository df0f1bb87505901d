#include <algorithm>
#include <memory>
#include <stdexcept>
#include <thread>

#include "mock_server.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using Fault = MockServer::Fault;

// A source of numbered items, and a sink that checks their order.
struct Counting {
  std::size_t total;
  std::size_t pulls = 0;
  std::size_t taken = 0;
  std::size_t longest_lead = 0;

  std::optional<VerifyItem> pull() {
    longest_lead = std::max(longest_lead, pulls - taken);
    const std::size_t number = pulls++;
    return number < total ? std::optional(numbered_item(number)) : std::nullopt;
  }

  void take(const Verdict& verdict) { REQUIRE(verdict.detail == std::to_string(taken++)); }

  std::uint64_t run(const Client& client) {
    return client.verify_stream([this] { return pull(); },
                                [this](const Verdict& verdict) { take(verdict); });
  }
};

TEST_CASE("a stream gives every verdict in order, and its source stays a few batches ahead") {
  Counting items{GENERATE(0U, 1U, 10U, 3001U)};
  const MockServer server;
  CHECK(items.run(Client(server.options())) == items.total);
  CHECK(items.taken == items.total);
  CHECK(items.pulls == items.total + 1);
  CHECK(items.longest_lead <= 3 * MockServer::max_items);
}

TEST_CASE("a stream sends further batches before the first is answered") {
  const MockServer server(Fault::silent);
  ClientOptions options = server.options();
  options.request_timeout = std::chrono::seconds(1);
  Counting items{1000};
  CHECK(service_error([&] { items.run(Client(options)); }).code() ==
        ServiceError::Code::deadline_exceeded);
  CHECK(items.pulls > MockServer::max_items);
}

TEST_CASE("a slow source's items are sent before their batch is full") {
  const MockServer server;
  Counting items{3};
  Client(server.options())
      .verify_stream(
          [&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(260));
            return items.pull();
          },
          [&](const Verdict& verdict) { items.take(verdict); });
  CHECK(server.requests() == 3);
}

TEST_CASE("when the source throws, the items before it are judged first") {
  const MockServer server;
  Counting items{25};
  const auto source = [&] {
    auto item = items.pull();
    if (!item) throw std::range_error("a bad line");
    return item;
  };
  const auto sink = [&](const Verdict& verdict) { items.take(verdict); };
  CHECK_THROWS_AS(Client(server.options()).verify_stream(source, sink), std::range_error);
  CHECK(items.taken == 25);
}

TEST_CASE("when the sink throws, the stream stops and the client stays usable") {
  const MockServer server;
  const Client client(server.options());
  Counting items{100'000};
  const auto sink = [](const Verdict&) { throw std::range_error("a full disk"); };
  CHECK_THROWS_AS(client.verify_stream([&] { return items.pull(); }, sink), std::range_error);
  CHECK(items.pulls < 100);
  CHECK(Counting{15}.run(client) == 15);
}

TEST_CASE("a stream that ends early is an error, after the verdicts that it did give") {
  const auto [fault, reason] = GENERATE(std::pair(Fault::stream_ends, "BAD_RESPONSE"),
                                        std::pair(Fault::overloaded, "OVERLOADED"));
  const MockServer server(fault, 2);
  Counting items{1000};
  CHECK(service_error([&] { items.run(Client(server.options())); }).reason() == reason);
  CHECK(items.taken >= 2);
  CHECK(items.taken <= 2 * MockServer::max_items);
}

TEST_CASE("each restart that a stream meets has its own time of grace") {
  auto server = std::make_unique<MockServer>();
  const ClientOptions options = server->options();
  Counting items{200};
  std::jthread starter;
  const auto sink = [&](const Verdict& verdict) {
    items.take(verdict);
    if (items.taken % 100 != 1) return;
    if (starter.joinable()) {
      starter.join();
      std::this_thread::sleep_for(std::chrono::seconds(3));
    }
    server.reset();
    starter = std::jthread([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(500));
      server = std::make_unique<MockServer>(Fault::none, 0, options.server);
    });
  };
  CHECK(Client(options).verify_stream([&] { return items.pull(); }, sink) == items.total);
}

TEST_CASE("an answer to a batch that was never sent is an error") {
  const MockServer server(Fault::response_extra);
  Counting items{1};
  CHECK(service_error([&] { items.run(Client(server.options())); }).reason() == "BAD_RESPONSE");
}

}  // namespace
}  // namespace pairgate::test
