#include "vitals/vitals.hpp"

#include <grpcpp/generic/generic_stub.h>

#include <future>

#include "sdk/connection.hpp"

namespace pairgate::test {
namespace {

using load::Clock;

constexpr std::chrono::milliseconds period{100};

// The request is empty, and the response's field 1 is 1 for SERVING.
bool is_serving(grpc::GenericStub& stub, load::Duration timeout) {
  static const std::string method = "/grpc.health.v1.Health/Check";
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + timeout);
  grpc::Slice bytes;
  const auto call = stub.PrepareUnaryCall(&context, method, grpc::ByteBuffer(&bytes, 1), &queue);
  call->StartCall();
  grpc::ByteBuffer response;
  grpc::Status status;
  void* tag = &status;
  call->Finish(&response, &status, tag);
  bool ok = false;
  return queue.Next(&tag, &ok) && status.ok() && response.DumpToSingleSlice(&bytes).ok() &&
         std::string(bytes.begin(), bytes.end()) == "\x08\x01";
}

}  // namespace

Vitals watch_vitals(const ServerProcess& server, load::Duration health_timeout,
                    const std::function<void()>& work) {
  sdk::Connection connection({.server = server.address(), .insecure = true});
  connection.fetch_info();
  grpc::GenericStub stub(connection.channel());

  Vitals vitals;
  std::future<void> working = std::async(std::launch::async, work);
  Clock::time_point start;
  do {
    start = Clock::now();
    ++vitals.health_checks;
    if (!is_serving(stub, health_timeout)) ++vitals.failed_health_checks;
    vitals.slowest_health_check = std::max(vitals.slowest_health_check, Clock::now() - start);
    vitals.resident_bytes.push_back(server.resident_bytes());
  } while (working.wait_until(start + period) != std::future_status::ready);
  working.get();
  return vitals;
}

}  // namespace pairgate::test
