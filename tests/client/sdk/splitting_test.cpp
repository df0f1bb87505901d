#include <utility>
#include <vector>

#include "mock_server.hpp"
#include "sdk/batch.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "support/streaming.hpp"
#include "wire/limits.hpp"
#include "wire/value_count.hpp"

namespace pairgate::test {
namespace {

using Fault = MockServer::Fault;

std::vector<VerifyItem> numbered_items(std::size_t count) {
  std::vector<VerifyItem> items(count);
  for (std::size_t i = 0; i < count; ++i) items[i] = numbered_item(i);
  return items;
}

TEST_CASE("a batch is split into as few requests as the item limit allows") {
  const std::size_t count = GENERATE(1, 10, 11, 95);
  const MockServer server;
  const auto verdicts = Client(server.options()).verify_batch(numbered_items(count));
  REQUIRE(verdicts.size() == count);
  for (std::size_t i = 0; i < count; ++i) CHECK(verdicts[i].detail == std::to_string(i));
  CHECK(server.requests() == (count + 9) / 10);
}

TEST_CASE("items of any size keep their places, and only one that fits no request is too large") {
  Seeded random;
  std::vector<VerifyItem> items;
  std::vector<bool> fits;
  for (std::size_t number = 100; number < 600; ++number) {
    const std::size_t padding = number % 4 == 0 ? 1980 + random.below(20) : random.below(900);
    items.push_back(numbered_item(number, padding));
    // The framing of the item and of its signature, and the message with its own.
    fits.push_back(padding + 3 + 3 + 5 <= MockServer::max_bytes);
  }

  const MockServer server;
  const Client client(server.options());
  const auto verdicts = client.verify_batch(items);
  REQUIRE(verdicts.size() == items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    REQUIRE(verdicts[i].reason == (fits[i] ? Reason::mismatch : Reason::too_large));
    if (fits[i]) REQUIRE(verdicts[i].detail == std::to_string(100 + i));
    REQUIRE(client.verify(items[i]) == verdicts[i]);
  }
  CHECK(verify_as_stream(client, items) == verdicts);
}

TEST_CASE("no request holds more values than a server decodes") {
  const auto [messages, fitting] = GENERATE(std::pair(0, 16'384), std::pair(65'536, 3),
                                            std::pair(200'000, 1), std::pair(300'000, 2));
  VerifyItem item = numbered_item(1, 1);
  item.messages.resize(messages);
  sdk::Batch batch(messages == 300'000 ? 2 : 16'384, 4 << 20);
  while (batch.add(item)) continue;
  CHECK(std::cmp_equal(batch.size(), fitting));

  v1::BatchVerifyRequest request;
  *request.mutable_items() = batch.take_items();
  CHECK(wire::count_values(request.SerializeAsString(), *v1::BatchVerifyRequest::descriptor())
            .values <= wire::max_request_values);
}

TEST_CASE("empty input is refused, not passed") {
  const MockServer server;
  const Client client(server.options());
  CHECK_THROWS_AS(client.verify_batch({}), std::invalid_argument);
  CHECK_THROWS_AS(client.aggregate(Suite::g1_basic, {}), std::invalid_argument);
}

TEST_CASE("a wrong number of verdicts is an error") {
  const MockServer server(GENERATE(Fault::verdict_missing, Fault::verdict_extra), 1);
  const Client client(server.options());
  const auto items = numbered_items(25);
  CHECK(service_error([&] { client.verify_batch(items); }).reason() == "BAD_RESPONSE");
  CHECK(service_error([&] { verify_as_stream(client, items); }).reason() == "BAD_RESPONSE");
}

TEST_CASE("a response with no verdict is an error, not an invalid signature") {
  const MockServer server(Fault::verdict_missing);
  CHECK_THROWS_AS(Client(server.options()).verify({}), ServiceError);
}

TEST_CASE("a reason from a newer server is still an invalid verdict") {
  const MockServer server(Fault::future_reason);
  CHECK(Client(server.options()).verify(numbered_item(7)) ==
        Verdict{false, Reason::unspecified, "7"});
}

TEST_CASE("aggregation is split, and its partial sums are added") {
  const std::size_t length = GENERATE(1, 700);
  const MockServer server;
  const std::vector<Bytes> ones(234, Bytes(length, 1));
  CHECK(Client(server.options()).aggregate(Suite::g1_basic, ones) == Bytes{234});
}

TEST_CASE("a malformed signature is named by its index in the caller's list") {
  const auto [signature, message] = GENERATE(
      std::pair(Bytes{0xff}, "the signature at index 37 is malformed: signature_encoding"),
      std::pair(Bytes(5000, 1), "the signature at index 37 is malformed: signature_length"));
  std::vector<Bytes> signatures(50, Bytes{1});
  signatures[37] = signature;
  const MockServer server;
  CHECK_THROWS_MATCHES(Client(server.options()).aggregate(Suite::g1_basic, signatures), InputError,
                       Catch::Matchers::Message(message));
}

}  // namespace
}  // namespace pairgate::test
