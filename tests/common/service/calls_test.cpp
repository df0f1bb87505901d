#include <grpcpp/generic/generic_stub.h>

#include <future>
#include <string>
#include <thread>
#include <vector>

#include "pairgate/v1/keys.pb.h"
#include "scripted_server.hpp"
#include "standard/health.pb.h"
#include "standard/reflection.pb.h"
#include "support/catch.hpp"
#include "support/eventually.hpp"

namespace pairgate::test {
namespace {

using Scripts = std::vector<std::string>;

grpc::Status call(ScriptedServer& server, const std::string& script,
                  std::chrono::milliseconds timeout = std::chrono::minutes(1)) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + timeout);
  v1::BatchVerifyRequest request;
  request.set_suite(script);
  v1::BatchVerifyResponse response;
  return server.stub.BatchVerify(&context, request, &response);
}

std::future<grpc::Status> start_call(ScriptedServer& server, const char* script) {
  return std::async(std::launch::async, [&server, script] { return call(server, script); });
}

// One request and one response, by the method's name.
template <class Response, class Request>
std::pair<grpc::Status, Response> call_by_name(ScriptedServer& server, const std::string& path,
                                               const Request& request) {
  grpc::TemplatedGenericStub<Request, Response> stub(ScriptedServer::connect(server.host));
  grpc::ClientContext context;
  Response response;
  std::promise<grpc::Status> status;
  stub.UnaryCall(&context, path, {}, &request, &response,
                 [&](const grpc::Status& outcome) { status.set_value(outcome); });
  const grpc::Status outcome = status.get_future().get();
  return {outcome, response};
}

struct Stream {
  Stream(ScriptedServer& server, const Scripts& scripts)
      : call(server.stub.VerifyStream(&context)) {
    for (const std::string& script : scripts) {
      v1::VerifyStreamRequest request;
      request.set_suite(script);
      call->Write(request);
    }
    call->WritesDone();
  }

  Scripts answers() const {
    Scripts scripts;
    for (v1::VerifyStreamResponse response; call->Read(&response);)
      scripts.push_back(response.verdicts(0).detail());
    return scripts;
  }

  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<v1::VerifyStreamRequest, v1::VerifyStreamResponse>> call;
};

TEST_CASE("a job's exception is INTERNAL, tells the caller nothing of it, and kills no worker") {
  ScriptedServer server(1);
  for (int round = 0; round < 4; ++round) {
    const grpc::Status status = call(server, "throw");
    CHECK(status.error_code() == grpc::INTERNAL);
    CHECK(wire::error_info(status).reason == "INTERNAL_ERROR");
    CHECK(status.error_message().find("planted") == std::string::npos);
  }
  CHECK(call(server, "fine").ok());
}

TEST_CASE("a refusal's cause stays with the server, and its reason is counted") {
  ScriptedServer server(1);
  const grpc::Status status = call(server, "refuse");
  CHECK(wire::error_info(status).reason == "SCRIPTED");
  CHECK(status.error_details().find("private") == std::string::npos);
  CHECK(server.metrics.text().find(R"(method="BatchVerify",outcome="SCRIPTED"} 1)") !=
        std::string::npos);
}

TEST_CASE("while it loads, a server refuses with a hint, and health says that it does not serve") {
  ScriptedServer server(1, 1, /*open=*/false);
  using Health = grpc::health::v1::HealthCheckResponse;
  const auto health = [&] {
    return call_by_name<Health>(server, "/grpc.health.v1.Health/Check",
                                grpc::health::v1::HealthCheckRequest())
        .second.status();
  };
  const wire::ErrorInfo refusal = wire::error_info(call(server, "fine"));
  CHECK(refusal.reason == "STARTING");
  CHECK(refusal.retry_after.count() > 0);
  CHECK(health() == Health::NOT_SERVING);

  server.dispatcher.open();
  server.host.report_serving("", true);
  CHECK(call(server, "fine").ok());
  CHECK(health() == Health::SERVING);
}

TEST_CASE("a method with no row is unimplemented, and one that skips its audit record fails") {
  ScriptedServer server(1);
  const auto code_of = [&](const std::string& path) {
    return call_by_name<v1::VerifyResponse>(server, path, v1::VerifyRequest()).first.error_code();
  };
  CHECK(code_of("/pairgate.v1.VerificationService/Aggregate") == grpc::UNIMPLEMENTED);
  CHECK(code_of("/nobody.Service/Verify") == grpc::UNIMPLEMENTED);
  CHECK(code_of("/pairgate.v1.VerificationService/Verify") == grpc::INTERNAL);
  CHECK(call(server, "fine").ok());
}

TEST_CASE("reflection lists what is offered, and gives files with their imports") {
  namespace schema = grpc::reflection::v1alpha;
  const std::string version = GENERATE("v1", "v1alpha");
  const std::string path = "/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo";
  ScriptedServer server(1, 1, /*open=*/false);
  schema::ServerReflectionRequest question;
  const auto ask = [&] {
    return call_by_name<schema::ServerReflectionResponse>(server, path, question);
  };
  question.set_list_services("");
  const auto list = ask().second.list_services_response();
  std::set<std::string> names;
  for (const auto& each : list.service()) names.insert(each.name());
  CHECK(names == std::set<std::string>{"grpc.health.v1.Health",
                                       "grpc.reflection.v1.ServerReflection",
                                       "grpc.reflection.v1alpha.ServerReflection",
                                       "pairgate.v1.VerificationService"});
  question.set_file_containing_symbol("grpc.reflection." + version + ".ServerReflection");
  CHECK(ask().second.file_descriptor_response().file_descriptor_proto_size() == 1);
  question.set_file_containing_symbol("pairgate.v1.KeyService.GetKey");
  CHECK(v1::GetKeyRequest::descriptor()->file()->dependency_count() > 0);
  CHECK(ask().second.file_descriptor_response().file_descriptor_proto_size() > 1);
  question.set_file_by_filename("missing.proto");
  CHECK(ask().second.error_response().error_code() == grpc::NOT_FOUND);
  question.set_host(std::string(4 << 10, 'h'));
  CHECK(ask().first.error_code() == grpc::INVALID_ARGUMENT);
}

TEST_CASE("an answer that is given at once counts against its stream's window") {
  ScriptedServer server(1);
  const service::Method row{
      "Echo", service::anyone, service::Queue::at_once, service::Audit::unaudited,
      [](const service::Request& request) { return std::string(request.bytes); }};
  CHECK(server.dispatcher.submit(row, {}, "seven b", {}).bytes == 7);
}

TEST_CASE("fields are counted at the top level only, whatever their wire type") {
  using namespace std::string_literals;
  // Field 1 as a varint, in 8 bytes, with a length and in 4 bytes; then inside a group of field 2.
  const std::string bytes =
      "\x08\x81\x01\x09........\x0a\x02\x08\x01\x0d....\x13\x08\x01\x14\x0a\x00"s;
  CHECK(service::field_count_exceeds(bytes, 1, 4));
  CHECK_FALSE(service::field_count_exceeds(bytes, 1, 5));
  CHECK_FALSE(service::field_count_exceeds("\x0a\x7f", 1, 0));
  // A group is no item, and the decoder stops at the end of one that never started.
  CHECK_FALSE(service::field_count_exceeds("\x0b", 1, 0));
  CHECK_FALSE(service::field_count_exceeds("\x0c\x0c\x08\x01", 1, 0));
  CHECK_FALSE(service::field_count_exceeds("\x0b\x08\x01\x0c\x08\x01", 1, 1));
  CHECK(service::field_count_exceeds("\x0b\x08\x01\x0c\x08\x01", 1, 0));
}

TEST_CASE("a full queue refuses more of its kind only, and recovers") {
  ScriptedServer server(2, 2);
  auto first = start_call(server, "hold");
  auto second = start_call(server, "hold");
  CHECK(server.gate.reached_by(2));

  const grpc::Status refused = call(server, "fine");
  CHECK(refused.error_code() == grpc::RESOURCE_EXHAUSTED);
  CHECK(wire::error_info(refused).reason == "OVERLOADED");
  CHECK(wire::error_info(refused).retry_after.count() > 0);
  CHECK(call(server, "quick").ok());

  server.gate.open();
  CHECK(first.get().ok());
  CHECK(second.get().ok());
  // A call's budget returns just after its caller has the answer.
  bool recovered = false;
  for (int attempt = 0; attempt < 10'000 && !recovered; ++attempt)
    recovered = call(server, "fine").ok();
  CHECK(recovered);
}

TEST_CASE("a call that expires in the queue is never run") {
  ScriptedServer server(1);
  auto running = start_call(server, "hold");
  CHECK(server.gate.reached_by(1));

  CHECK(call(server, "hold", std::chrono::seconds(1)).error_code() == grpc::DEADLINE_EXCEEDED);
  CHECK(server.destroyed.reached_by(1));
  server.gate.open();
  CHECK(running.get().ok());
  CHECK(call(server, "fine").ok());
  CHECK(server.gate.arrivals() == 1);
}

TEST_CASE("draining refuses new calls, and waits for the running ones") {
  ScriptedServer server(1);
  auto running = start_call(server, "hold");
  CHECK(server.gate.reached_by(1));
  server.dispatcher.drain({});
  auto drained =
      std::async(std::launch::async, [&] { server.dispatcher.drain(std::chrono::minutes(1)); });

  const grpc::Status refused = call(server, "quick");
  CHECK(refused.error_code() == grpc::UNAVAILABLE);
  CHECK(wire::error_info(refused).reason == "SHUTTING_DOWN");
  CHECK(drained.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  server.gate.open();
  CHECK(running.get().ok());
}

TEST_CASE("a stream answers in order, and reads only a few batches past a slow one") {
  ScriptedServer server(2);
  Scripts scripts{"hold"};
  for (int i = 0; i < 50; ++i) scripts.push_back(std::to_string(i));
  const Stream stream(server, scripts);

  CHECK(server.destroyed.reached_by(3));
  std::this_thread::sleep_for(std::chrono::milliseconds(100));  // time enough to overrun
  CHECK(server.destroyed.arrivals() == 3);

  server.gate.open();
  CHECK(stream.answers() == scripts);
  CHECK(stream.call->Finish().ok());
}

TEST_CASE("a batch that is refused, or fails, ends its stream after the earlier answers") {
  const auto [script, code] = GENERATE(std::pair("refuse", grpc::ABORTED),  //
                                       std::pair("throw", grpc::INTERNAL));
  ScriptedServer server(2);
  const Stream stream(server, {"hold", "second", script, "never"});
  CHECK(server.destroyed.reached_by(1));
  server.gate.open();
  CHECK(stream.answers() == Scripts{"hold", "second"});
  CHECK(stream.call->Finish().error_code() == code);
}

TEST_CASE("a cancelled stream's waiting batches are never run") {
  ScriptedServer server(1);
  auto running = start_call(server, "hold");
  CHECK(server.gate.reached_by(1));
  Stream stream(server, {"hold", "hold", "quick"});
  CHECK(server.destroyed.reached_by(1));  // the last is done, so all three have been read

  stream.context.TryCancel();
  CHECK(server.destroyed.reached_by(3));
  server.gate.open();
  CHECK(running.get().ok());
  CHECK(stream.call->Finish().error_code() == grpc::CANCELLED);
  CHECK(server.gate.arrivals() == 1);
}

TEST_CASE("streams that are cancelled at any moment leave the server working") {
  ScriptedServer server(2);
  for (int round = 0; round < 200; ++round) {
    Stream stream(server, {"a", "quick", round % 3 == 0 ? "refuse" : "b", "c", "d", "e"});
    v1::VerifyStreamResponse response;
    for (int i = 0; i < round % 7; ++i) stream.call->Read(&response);
    stream.context.TryCancel();
    stream.call->Finish();
  }
  CHECK(Stream(server, {"a", "b"}).answers() == Scripts{"a", "b"});
}

}  // namespace
}  // namespace pairgate::test
