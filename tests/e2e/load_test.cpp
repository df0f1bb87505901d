#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "raw_client.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;

// A full batch of mismatches, which takes a thread many seconds on any kernel.
std::string slow_batch() {
  std::vector<VerifyItem> items(16'384, signed_items(Suite::g1_basic, 1)[0]);
  for (std::size_t i = 0; i < items.size(); ++i) items[i].message = numbered_message(i + 1);
  return batch_request(items).SerializeAsString();
}

TEST_CASE("past its capacity the server refuses batches, and still answers single calls") {
  // So little room that it runs out however slowly the requests are decoded.
  const ServerProcess server({"--threads", "1", "--memory", "192"});
  const RawClient raw(server);
  const std::string request = slow_batch();

  // Each holds over 8 MiB, so these are far more than the queue takes.
  std::vector<std::future<Reply>> calls(32);
  for (auto& call : calls)
    call = std::async(std::launch::async, [&] { return raw.call("BatchVerify", request, 5s); });

  const Client client = connect(server);
  const VerifyItem item = signed_items(Suite::g2_pop, 1)[0];
  const auto is_running = [](auto& call) { return call.wait_for(0s) != std::future_status::ready; };
  while (std::any_of(calls.begin(), calls.end(), is_running)) {
    REQUIRE(client.verify(item).valid);
    REQUIRE(raw.is_healthy());
    std::this_thread::sleep_for(100ms);
  }

  int overloaded = 0;
  for (auto& call : calls) {
    const Reply reply = call.get();
    if (reply.refused(grpc::RESOURCE_EXHAUSTED, "OVERLOADED")) {
      ++overloaded;
    } else if (!reply.status.ok()) {  // a fast CPU finishes an admitted batch in time
      CHECK(reply.status.error_code() == grpc::DEADLINE_EXCEEDED);
    }
  }
  CHECK(overloaded > 0);
  CHECK(faults_in(client.verify_batch(signed_items(Suite::g1_basic, 200))).empty());
}

TEST_CASE("a caller who reads no responses is made to wait, and loses none") {
  constexpr int batches = 60;
  // About a megabyte each way, and no arithmetic.
  const VerifyItem item{.suite = "none", .message = Bytes(50)};
  const grpc::ByteBuffer request =
      as_buffer(batch_request(std::vector(16'384, item)).SerializeAsString());

  const ServerProcess server({"--threads", "1"});
  const RawClient client(server);
  grpc::ClientContext context;
  const auto stream = client.stream("VerifyStream", context);
  std::atomic<int> written = 0;
  auto writer = std::async(std::launch::async, [&] {
    while (written < batches && stream->Write(request)) ++written;
    stream->WritesDone();
  });

  for (int before = -1; std::exchange(before, written) != written;)
    std::this_thread::sleep_for(500ms);
  CHECK(written < batches);

  int answered = 0;
  for (grpc::ByteBuffer response; stream->Read(&response);) ++answered;
  writer.get();
  CHECK(answered == batches);
  CHECK(stream->Finish().ok());
}

}  // namespace
}  // namespace pairgate::test
