#include "pairgate/v1/signing.pb.h"
#include "raw_client.hpp"
#include "secure_server.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

struct MeteredServer : SecureServer {
  // At one item a second, a call leaves a debt of as many seconds as it was charged. So the answer
  // may be short by the seconds that the call took.
  template <class Call>
  void check_charge(std::int64_t items, Call call) {
    ClientOptions metered =
        enrol("c" + std::to_string(++callers), {{{"*"}, {"*"}, {"*"}}}, CredentialKind::api_key, 1);
    metered.retry_timeout = {};
    const Client caller(metered);
    const auto begun = std::chrono::steady_clock::now();
    call(caller);
    try {
      caller.verify({.suite = "g1-basic"});
      FAIL("the call left no debt");
    } catch (const ServiceError& error) {
      const auto debt = error.retry_after();
      CHECK(debt <= std::chrono::seconds(items));
      CHECK(debt + (std::chrono::steady_clock::now() - begun) >= std::chrono::seconds(items));
    }
  }

  int callers = 0;
};

TEST_CASE_METHOD(MeteredServer, "dear suites, long keys and long tags are charged by their cost") {
  client.create_key("bb", KeyPurpose::sign, Suite::bb);
  check_charge(std::int64_t{3} * 16,
               [](const Client& caller) { caller.sign_batch("bb", std::vector<Bytes>(3)); });

  client.create_key("mail", KeyPurpose::ibe, Suite::bls24_509_g2_basic);
  check_charge(16, [](const Client& caller) { caller.extract_key("mail", "ann"); });

  const VerifyItem item{.suite = "waters1", .public_key = Bytes(20 << 10), .message = Bytes()};
  check_charge(std::int64_t{2 + 20} * 16,
               [&](const Client& caller) { caller.verify_batch(std::array{item, item}); });

  const group::Task sum{"bls12-381", group::Operation::g1_add, Bytes(256), group::Encoding::evm,
                        std::string(160 << 10, 'd')};
  check_charge(2 + 10, [&](const Client& caller) { caller.compute({&sum, 1}); });
}

TEST_CASE_METHOD(MeteredServer, "each version that is tried by name is charged") {
  client.create_key("k", KeyPurpose::sign, Suite::g1_basic);
  const VerifyItem item{
      .message = Bytes(), .signature = client.sign("k", Bytes()).signature, .key_name = "k"};
  const auto verify = [&](const Client& caller) {
    CHECK(caller.verify_batch(std::vector(30, item))[29].key_version == 1);
  };
  check_charge(30, verify);
  client.rotate_key("k");
  client.rotate_key("k");
  check_charge(90, verify);
}

TEST_CASE_METHOD(SecureServer,
                 "a request for more long signatures than fit a response is refused") {
  client.create_key("bb", KeyPurpose::sign, Suite::bb);
  v1::BatchSignRequest request;
  request.set_key_name("bb");
  for (int i = 0; i < 8193; ++i) request.add_messages("");
  CHECK(RawClient(server, wire::read_profile(options.profile))
            .call("/pairgate.v1.SigningService/BatchSign", request.SerializeAsString())
            .refused(grpc::INVALID_ARGUMENT, "TOO_MANY_ITEMS"));
}

TEST_CASE_METHOD(SecureServer, "a Waters key has only as many versions as fit a response") {
  const StoredKey key = client.create_key("w", KeyPurpose::sign, Suite::waters2);
  const std::size_t most = (3 << 19) / key.versions.at(0).public_key.size();
  for (std::size_t i = 1; i < most; ++i) client.rotate_key("w");
  CHECK(refusal_of<ServiceError>([&] { client.rotate_key("w"); }) == "TOO_MANY_VERSIONS");
  CHECK(client.get_key("w").versions.size() == most);
}

}  // namespace
}  // namespace pairgate::test
