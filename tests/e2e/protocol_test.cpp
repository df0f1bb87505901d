#include <algorithm>
#include <cctype>
#include <string>

#include "raw_client.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

// A list of empty items, or of empty signatures: both are field 1.
std::string empty_entries(std::size_t count) {
  std::string request;
  for (std::size_t i = 0; i < count; ++i) request.append("\x0a\x00", 2);
  return request;
}

// Sends the messages on one stream, and returns its status and how many were answered.
std::pair<Reply, int> send_stream(const RawClient& client, const std::vector<std::string>& all) {
  grpc::ClientContext context;
  const auto stream = client.stream("VerifyStream", context);
  for (const std::string& message : all) stream->Write(as_buffer(message));
  stream->WritesDone();
  int answered = 0;
  for (grpc::ByteBuffer response; stream->Read(&response);) ++answered;
  return {{stream->Finish(), ""}, answered};
}

TEST_CASE("the protocol's reasons are the library's, by name and number") {
  for (int number = 0; number <= v1::Reason_MAX; ++number) {
    std::string name = v1::Reason_Name(static_cast<v1::Reason>(number));
    for (char& c : name) c = static_cast<char>(std::tolower(c));
    CHECK(name == "reason_" + std::string(reason_name(static_cast<Reason>(number))));
  }
  CHECK(reason_name(static_cast<Reason>(v1::Reason_MAX + 1)) == "unspecified");
}

TEST_CASE("a batch's suite applies to the items that name none") {
  auto items = signed_items(Suite::g1_basic, 2);
  items[0].suite = "";
  items[1].suite = "g1-pop";
  v1::BatchVerifyRequest request = batch_request(items);
  const ServerProcess server;
  const auto verdicts = [&] {
    const Reply reply = RawClient(server).call("BatchVerify", request.SerializeAsString());
    return reply.as<v1::BatchVerifyResponse>().verdicts();
  };

  CHECK(verdicts()[0].reason() == v1::REASON_UNKNOWN_SUITE);
  request.set_suite("g1-basic");
  CHECK(verdicts()[0].valid());
  CHECK(verdicts()[1].reason() == v1::REASON_MISMATCH);
}

TEST_CASE("AggregateVerify takes a message for each key, or one for all") {
  const Bytes message = numbered_message(0);
  v1::AggregateVerifyRequest request;
  request.set_suite("g2-pop");
  request.set_dst("tag");
  std::vector<Bytes> signatures;
  for (std::size_t number = 0; number < 3; ++number) {
    const bls::SecretKey key = numbered_key(Suite::g2_pop, number);
    request.add_public_keys(as_string(key.public_key()));
    signatures.push_back(key.sign(message, "tag"));
  }
  request.set_signature(as_string(bls::aggregate(Suite::g2_pop, signatures)));

  const ServerProcess server;
  const auto verdict = [&] {
    const Reply reply = RawClient(server).call("AggregateVerify", request.SerializeAsString());
    return reply.as<v1::AggregateVerifyResponse>().verdict();
  };
  CHECK(verdict().reason() == v1::REASON_MESSAGE_COUNT);
  request.set_message(as_string(message));
  CHECK(verdict().valid());
  request.clear_message();
  for (int i = 0; i < 3; ++i) request.add_messages(as_string(message));
  CHECK(verdict().valid());
  request.set_messages(2, "another");
  CHECK(verdict().reason() == v1::REASON_MISMATCH);
}

TEST_CASE("an empty request is never valid") {
  const ServerProcess server;
  const RawClient client(server);
  CHECK_FALSE(client.call("Verify", "").as<v1::VerifyResponse>().verdict().valid());
  CHECK_FALSE(client.call("AggregateVerify", "").as<v1::VerifyResponse>().verdict().valid());
  CHECK(client.call("BatchVerify", "").refused(grpc::INVALID_ARGUMENT, "EMPTY_BATCH"));
  CHECK(client.call("Aggregate", "").refused(grpc::INVALID_ARGUMENT, "UNKNOWN_SUITE"));
  CHECK(client.call("Aggregate", "\x12\x06g1-pop").refused(grpc::INVALID_ARGUMENT, "EMPTY_BATCH"));
}

TEST_CASE("a request that cannot be decoded is refused by name") {
  const std::string method = GENERATE("Verify", "BatchVerify", "Aggregate", "AggregateVerify");
  const ServerProcess server;
  CHECK(RawClient(server)
            .call(method, "\x0a\x7f")
            .refused(grpc::INVALID_ARGUMENT, "MALFORMED_REQUEST"));
}

TEST_CASE("the published limits on a request are exact") {
  const ServerProcess server;
  const RawClient client(server);
  const ServerInfo::Limits limits = connect(server).server_info().limits;

  const Reply full = client.call("BatchVerify", empty_entries(limits.max_batch_items));
  CHECK(full.as<v1::BatchVerifyResponse>().verdicts().size() == int(limits.max_batch_items));
  for (const char* method : {"BatchVerify", "Aggregate"}) {
    for (const std::size_t count : {limits.max_batch_items + 1, limits.max_request_bytes / 2})
      CHECK(client.call(method, empty_entries(count))
                .refused(grpc::INVALID_ARGUMENT, "TOO_MANY_ITEMS"));
  }

  v1::VerifyRequest request;
  std::string& message = *request.mutable_item()->mutable_message();
  message.resize(limits.max_request_bytes - 10);
  REQUIRE(request.ByteSizeLong() == limits.max_request_bytes);
  CHECK(client.call("Verify", request.SerializeAsString()).status.ok());
  message += 'x';
  CHECK(client.call("Verify", request.SerializeAsString()).refused(grpc::RESOURCE_EXHAUSTED, ""));
  CHECK(send_stream(client, {request.SerializeAsString()})
            .first.refused(grpc::RESOURCE_EXHAUSTED, ""));
}

TEST_CASE("a bad batch ends a stream with its reason, after the earlier answers") {
  const auto [bad, reason] =
      GENERATE(std::pair(std::string(), "EMPTY_BATCH"),
               std::pair(std::string("\x0a\x7f"), "MALFORMED_REQUEST"),
               std::pair(empty_entries(1) + "\x12\x01\xff", "MALFORMED_REQUEST"),
               std::pair(empty_entries(20'000), "TOO_MANY_ITEMS"));
  const std::string good = batch_request(signed_items(Suite::g1_basic, 5)).SerializeAsString();
  const ServerProcess server;
  const auto [reply, answered] = send_stream(RawClient(server), {good, good, bad, good});
  CHECK(answered == 2);
  CHECK(reply.refused(grpc::INVALID_ARGUMENT, reason));
}

TEST_CASE("health and reflection answer") {
  const ServerProcess server;
  const RawClient client(server);
  CHECK(client.is_healthy());
  const std::string name = v1::VerificationService::service_full_name();
  CHECK(client.call("/grpc.health.v1.Health/Check", string_field(1, name)).bytes == "\x08\x01");

  grpc::ClientContext context;
  const auto stream =
      client.stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", context);
  const auto answer_mentions = [&](const std::string& request, const char* text) {
    grpc::ByteBuffer response;
    return stream->Write(as_buffer(request)) && stream->Read(&response) &&
           as_string(response).find(text) != std::string::npos;
  };
  CHECK(answer_mentions(string_field(list_services, "*"), "pairgate.v1.InfoService"));
  CHECK(answer_mentions(string_field(file_containing_symbol, name), "BatchVerifyRequest"));
  CHECK(answer_mentions(string_field(file_containing_symbol, "grpc.health.v1.Health"), "SERVING"));
  CHECK(answer_mentions(string_field(file_containing_symbol, "google.rpc.ErrorInfo"), "metadata"));
}

}  // namespace
}  // namespace pairgate::test
