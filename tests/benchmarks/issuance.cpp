#include "issuance.hpp"

#include <grpcpp/create_channel.h>

#include <memory>
#include <stdexcept>

#include "blind_key.hpp"
#include "pairgate/client.hpp"
#include "pairgate/v1/tokens.grpc.pb.h"
#include "peers/blst_peer.hpp"
#include "server_process/server_process.hpp"

namespace pairgate::bench {
namespace {

constexpr const char* issuing_key = "bench";

enum class Clock { server_cpu, wall };

// The SDK issues only through a wallet, whose own work is not what is timed here.
std::unique_ptr<v1::TokenService::Stub> stub_for(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return v1::TokenService::NewStub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
}

v1::IssueTokensRequest fresh_request(const std::vector<Bytes>& blinded) {
  v1::IssueTokensRequest request;
  request.set_key_name(issuing_key);
  request.set_key_version(1);
  const Bytes id = random_message();
  request.set_request_id(id.data(), id.size());
  for (const Bytes& point : blinded) request.add_blinded_messages(point.data(), point.size());
  return request;
}

class Issuers {
 public:
  Issuers() {
    client_.import_key(issuing_key, bls::SecretKey::from_bytes(Suite::g1_basic, key_.secret()),
                       KeyPurpose::token);
    // A baseline that skipped its check would be fast and prove nothing.
    const Bytes stray = blst_.ask_bytes("point", "outside_subgroup", key_.blind(1).messages[0]);
    if (blst_.ask("blind_sign", key_.secret(), std::vector<Bytes>{stray}) != "refused")
      throw std::runtime_error("blst's baseline signed a point outside the subgroup");
  }

  std::string kernel() const { return client_.server_info().kernel; }

  // Both sides must give these signatures, so each is also checked against the other.
  Round round(Clock clock) {
    const std::vector<Bytes> blinded = key_.blind(batch_size).messages;
    const std::vector<Bytes> due = key_.sign(blinded);
    return {[=, this] { return on_server(blinded, due, clock); },
            [=, this] { return on_blst(blinded, due); }};
  }

 private:
  double on_server(const std::vector<Bytes>& blinded, const std::vector<Bytes>& due, Clock clock) {
    const v1::IssueTokensRequest request = fresh_request(blinded);
    v1::IssueTokensResponse response;
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
    grpc::Status status;
    const double start = server_.cpu_seconds();
    const double wall =
        wall_seconds_of([&] { status = stub_->IssueTokens(&context, request, &response); });
    const double cpu = server_.cpu_seconds() - start;

    if (!status.ok()) throw std::runtime_error("issuing failed: " + status.error_message());
    std::vector<Bytes> signatures;
    for (const std::string& each : response.blind_signatures())
      signatures.emplace_back(each.begin(), each.end());
    if (signatures != due) throw std::runtime_error("Pairgate gave a wrong blind signature");
    issued_ += batch_size;
    if (response.repeat() || client_.token_usage(issuing_key).at(0).issued != issued_)
      throw std::runtime_error("Pairgate did not charge for a batch");
    return (clock == Clock::wall ? wall : cpu) / batch_size;
  }

  double on_blst(const std::vector<Bytes>& blinded, const std::vector<Bytes>& due) {
    const std::vector<Bytes> secrets{{key_.secret().begin(), key_.secret().end()}};
    return seconds_each(blst_.ask("time blind_signing", secrets, blinded, due), batch_size);
  }

  BlindKey key_{Suite::g1_basic};
  test::BlstPeer blst_;
  // One worker, as blst has one thread.
  test::ServerProcess server_{{"--threads", "1"}};
  Client client_{{.server = server_.address(), .insecure = true}};
  std::unique_ptr<v1::TokenService::Stub> stub_ = stub_for(server_.address());
  std::uint64_t issued_ = 0;
};

}  // namespace

// The analyser loses track of a std::function inside an aggregate.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
std::vector<Race> issuance_races() {
  const auto issuers = std::make_shared<Issuers>();
  const auto by = [&](const char* name, Clock clock) {
    return Race{name, issuers->kernel(), [=] { return issuers->round(clock); }, {4.5, "ifma"}};
  };
  return {by("by the server's CPU time", Clock::server_cpu),
          by("by wall clock, with the sync", Clock::wall)};
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace pairgate::bench
