#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/unknown_field_set.h>

#include <set>

#include "raw_client.hpp"
#include "secure_server.hpp"
#include "support/catch.hpp"
#include "support/eventually.hpp"

namespace pairgate::test {
namespace {

using Strings = std::vector<std::string>;

// The only calls that a stranger may make.
const std::set<std::string> open_methods{
    "/pairgate.v1.TokenService/ListTokenKeys", "/grpc.health.v1.Health/Check",
    "/grpc.health.v1.Health/Watch", "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"};

// The values at a path of field numbers in an encoded message.
Strings fields_at(const std::string& message, std::initializer_list<int> path) {
  Strings level{message};
  for (const int number : path) {
    for (const std::string& encoded : std::exchange(level, {})) {
      google::protobuf::UnknownFieldSet fields;
      REQUIRE(fields.ParseFromString(encoded));
      for (int i = 0; i < fields.field_count(); ++i) {
        if (fields.field(i).number() == number)
          level.emplace_back(fields.field(i).length_delimited());
      }
    }
  }
  return level;
}

// Every method of every service that the running server lists, from its own descriptors.
std::set<std::string> methods_of(const RawClient& client) {
  // A stream for each question, since gRPC 1.51 repeats a stream's earlier answers.
  const auto ask = [&](int question, const std::string& about) {
    grpc::ClientContext context;
    const auto stream =
        client.stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", context);
    grpc::ByteBuffer response;
    REQUIRE(stream->Write(as_buffer(string_field(question, about))));
    REQUIRE(stream->Read(&response));
    return as_string(response);
  };

  std::set<std::string> methods;
  for (const std::string& name : fields_at(ask(list_services, "*"), {6, 1, 1})) {
    google::protobuf::FileDescriptorProto file;
    REQUIRE(file.ParseFromString(fields_at(ask(file_containing_symbol, name), {4, 1}).at(0)));
    for (const auto& service : file.service()) {
      for (const auto& method : service.method())
        methods.insert('/' + file.package() + '.' + service.name() + '/' + method.name());
    }
  }
  return methods;
}

wire::Profile showing(const ClientOptions& options, const std::string& api_key) {
  wire::Profile profile;
  profile.ca = wire::read_profile(options.profile).ca;
  profile.api_key = api_key;
  return profile;
}

TEST_CASE_METHOD(SecureServer, "every call but the listed few refuses an unknown caller") {
  const wire::Profile administrator = wire::read_profile(options.profile);
  const RawClient stranger(server, showing(options, ""));
  const RawClient guesser(server, showing(options, "pgk_" + std::string(64, '0')));
  const RawClient former(
      server,
      wire::read_profile(enrol("former", {{{"*"}, {"*"}}}, CredentialKind::certificate).profile));
  admin.delete_caller("former");
  const RawClient ungranted(server, wire::read_profile(enrol("ungranted", {}).profile));
  const RawClient granted(server, administrator);

  const std::set<std::string> methods = methods_of(stranger);
  CHECK(methods.contains("/pairgate.v1.SigningService/Sign"));
  CHECK(methods.contains("/pairgate.v1.VerificationService/VerifyStream"));
  for (const std::string& method : methods) {
    if (open_methods.contains(method)) continue;
    CAPTURE(method);
    for (const RawClient* unknown : {&stranger, &guesser, &former})
      CHECK(unknown->call(method, "").refused(grpc::UNAUTHENTICATED, "UNKNOWN_CALLER"));
    CHECK(ungranted.call(method, "").refused(grpc::PERMISSION_DENIED, "NOT_GRANTED") !=
          method.ends_with("/GetServerInfo"));
    // The refusals are the guard's: with the right credential the same call gets further.
    const grpc::StatusCode code = granted.call(method, "").status.error_code();
    CHECK((code == grpc::OK || code == grpc::INVALID_ARGUMENT));
  }
  CHECK(stranger.is_healthy());
}

TEST_CASE_METHOD(SecureServer, "plaintext, and another server's certificate, get no answer") {
  CHECK_FALSE(RawClient(server).is_healthy());
  const SecureServer other;
  wire::Profile foreign = wire::read_profile(other.options.profile);
  foreign.ca = wire::read_profile(options.profile).ca;
  CHECK_FALSE(RawClient(server, foreign).call("Verify", "").status.ok());
}

TEST_CASE_METHOD(SecureServer, "each operation is allowed on the granted keys and no others") {
  const Bytes message{1};
  const auto secret = numbered_key(Suite::g2_pop, 0);
  using Use = std::function<void(const Client&, const std::string&)>;
  const std::vector<std::pair<std::string, Use>> uses{
      {"keys.create",
       [](auto& c, auto& key) { c.create_key(key, KeyPurpose::sign, Suite::g1_pop); }},
      {"keys.import", [&](auto& c, auto& key) { c.import_key(key + "2", secret); }},
      {"keys.read", [](auto& c, auto& key) { c.get_key(key); }},
      {"sign", [&](auto& c, auto& key) { c.sign(key, message); }},
      {"sign", [&](auto& c, auto& key) { c.sign_batch(key, {&message, 1}); }},
      {"sign", [](auto& c, auto& key) { c.prove_possession(key); }},
      {"verify", [&](auto& c, auto& key) { c.verify({.message = message, .key_name = key}); }},
      {"keys.rotate", [](auto& c, auto& key) { c.rotate_key(key); }},
      {"keys.enable", [](auto& c, auto& key) { c.enable_key(key); }},
      {"keys.disable", [](auto& c, auto& key) { c.disable_key(key); }},
      {"keys.destroy", [](auto& c, auto& key) { c.destroy_key(key, 1); }}};
  client.create_key("theirs", KeyPurpose::sign);
  const Client caller(
      enrol("caller", {}, GENERATE(CredentialKind::api_key, CredentialKind::certificate)));

  for (const auto& use : uses) {
    CAPTURE(use.first);
    Grant all_else{{"callers.manage"}, {"*"}};
    for (const auto& other : uses) {
      if (other.first != use.first) all_else.operations.push_back(other.first);
    }
    admin.update_caller("caller", {.grants = {{{{use.first}, {"mine/*"}}, all_else}}});
    CHECK(refusal_of<ServiceError>([&] { use.second(caller, "mine/key"); }) == "none");
    // A key that exists and one that does not are refused alike.
    CHECK(refusal_of<ServiceError>([&] { use.second(caller, "theirs"); }) == "NOT_GRANTED");
    CHECK(refusal_of<ServiceError>([&] { use.second(caller, "absent"); }) == "NOT_GRANTED");
  }

  admin.update_caller("caller", {.grants = {{{{"keys.read"}, {"mine/*"}}}}});
  CHECK(caller.list_keys().size() == 2);
  CHECK(caller.server_info().caller == "caller");
}

TEST_CASE_METHOD(SecureServer, "a revocation stops an open stream at its next request") {
  const auto kind = GENERATE(CredentialKind::api_key, CredentialKind::certificate);
  const RawClient caller(server, wire::read_profile(enrol("c", {{{"verify"}}}, kind).profile));
  const auto request =
      as_buffer(batch_request(signed_items(Suite::g1_basic, 1)).SerializeAsString());
  grpc::ClientContext context;
  const auto stream = caller.stream("VerifyStream", context);
  grpc::ByteBuffer response;
  REQUIRE((stream->Write(request) && stream->Read(&response)));

  admin.revoke_credential("c", admin.get_caller("c").credentials.at(0).id);
  stream->Write(request);
  CHECK_FALSE(stream->Read(&response));
  CHECK(Reply{stream->Finish(), ""}.refused(grpc::UNAUTHENTICATED, "UNKNOWN_CALLER"));
}

TEST_CASE_METHOD(SecureServer,
                 "a hold stops every call and an open stream, until it is confirmed") {
  const ClientOptions its_options = enrol("c", {{{"*"}, {"*"}}});
  const RawClient caller(server, wire::read_profile(its_options.profile));
  const auto items = signed_items(Suite::g1_basic, 1);
  const auto request = as_buffer(batch_request(items).SerializeAsString());
  grpc::ClientContext context;
  const auto stream = caller.stream("VerifyStream", context);
  grpc::ByteBuffer response;
  REQUIRE((stream->Write(request) && stream->Read(&response)));

  REQUIRE(ChildProcess({server_program(), "suspend", "--data", data.path()}).wait() == 0);
  REQUIRE(eventually([&] { return admin.get_caller("c").credentials.at(0).held; }));
  stream->Write(request);
  CHECK_FALSE(stream->Read(&response));
  CHECK(Reply{stream->Finish(), ""}.refused(grpc::PERMISSION_DENIED, "CREDENTIAL_HELD"));
  for (const std::string& method : methods_of(caller)) {
    if (open_methods.contains(method)) continue;
    CAPTURE(method);
    CHECK(caller.call(method, "").refused(grpc::PERMISSION_DENIED, "CREDENTIAL_HELD"));
  }
  CHECK(refusal_of<ServiceError>([&] { Client(its_options).verify_batch(items); }) ==
        "CREDENTIAL_HELD");

  CHECK(admin.confirm_callers({"c"}) == 1);
  CHECK(faults_in(Client(its_options).verify_batch(items)).empty());
}

TEST_CASE_METHOD(SecureServer, "a rate limit holds one caller, whose SDK waits it out") {
  const auto items = signed_items(Suite::g1_basic, 30);
  ClientOptions slow = enrol("slow", {{{"verify"}}}, CredentialKind::api_key, 20);
  const Client patient(slow);
  const auto begun = std::chrono::steady_clock::now();
  for (int round = 0; round < 2; ++round) CHECK(faults_in(patient.verify_batch(items)).empty());
  CHECK(std::chrono::steady_clock::now() - begun >= std::chrono::milliseconds(1500));

  // This leaves a debt of minutes.
  admin.update_caller("slow", {.rate_limit = 1});
  slow.retry_timeout = {};
  const Client hasty(slow);
  const auto send_twice = [&] {
    hasty.verify_batch(items);
    hasty.verify_batch(items);
  };
  CHECK(refusal_of<ServiceError>(send_twice) == "RATE_LIMITED");
  CHECK(faults_in(client.verify_batch(items)).empty());
}

TEST_CASE_METHOD(SecureServer, "the audit log shows every grant, however many come before it") {
  admin.create_caller("c", {{{"verify"}, Strings(60, std::string(100, 'k'))}, {{"*"}, {"*"}}});
  CHECK(audit_events().back().at("detail").get<std::string>().ends_with(" *:* rate=0"));
}

TEST_CASE_METHOD(SecureServer, "the audit log has key use, administration and denials") {
  client.create_key("k", KeyPurpose::sign);
  const ClientOptions signer = enrol("signer", {{{"sign"}, {"k"}}});
  const std::string id = admin.get_caller("signer").credentials.at(0).id;
  Client(signer).sign_batch("k", std::vector<Bytes>(3));
  client.disable_key("k");
  CHECK(refusal_of<ServiceError>([&] { Client(signer).sign("k", {}); }) == "KEY_DISABLED");
  CHECK(RawClient(server, wire::read_profile(options.profile))
            .call("/pairgate.v1.CallerService/DeleteCaller", string_field(1, "x\"}\n{"))
            .refused(grpc::INVALID_ARGUMENT, "INVALID_FIELD"));
  CHECK(refusal_of<ServiceError>([&] { Client(signer).sign("other", {}); }) == "NOT_GRANTED");

  Strings lines;
  for (const nlohmann::json& event : audit_events()) {
    CHECK(event.dump().find(wire::read_profile(signer.profile).api_key) == std::string::npos);
    if (event.value("caller", "") == "signer") CHECK(event.at("credential") == id);
    std::string& line = lines.emplace_back();
    for (const char* field : {"caller", "method", "key", "subject", "outcome"})
      line += event.contains(field) ? event.at(field).get<std::string>() + ' ' : "";
    if (event.contains("items")) line += event.at("items").dump();
  }
  CHECK(lines ==
        Strings{"admin CreateKey k started ", "admin CreateKey k ok ",
                "admin CreateCaller signer started ", "admin CreateCaller signer ok ",
                "admin AddCredential signer started ", "admin AddCredential signer ok ",
                "signer BatchSign k ok 3", "admin DisableKey k started ", "admin DisableKey k ok ",
                "signer Sign k KEY_DISABLED 1", "admin DeleteCaller x\"}\n{ started ",
                "admin DeleteCaller x\"}\n{ INVALID_FIELD ", "signer Sign other NOT_GRANTED "});
}

}  // namespace
}  // namespace pairgate::test
