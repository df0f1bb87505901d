#pragma once

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "pairgate/v1/verification.pb.h"
#include "sdk/connection.hpp"

namespace pairgate::sdk {

// One VerifyStream call, for one thread. Responses are read in the background, so a write that the
// server holds back can never deadlock with a response that nobody takes. Each wait lasts at most
// the request timeout. Destruction cancels the call if it is still open.
class StreamCall final
    : private grpc::ClientBidiReactor<v1::VerifyStreamRequest, v1::VerifyStreamResponse> {
 public:
  explicit StreamCall(const Connection& connection);
  StreamCall(const StreamCall&) = delete;
  StreamCall& operator=(const StreamCall&) = delete;
  ~StreamCall() override;

  // If the stream has ended, it is receive() that says so, after the responses that did arrive.
  void send(std::shared_ptr<const v1::VerifyStreamRequest> request);
  // Whether receive() would return or throw without waiting.
  bool ready();
  v1::VerifyStreamResponse receive();
  // For when every response has been taken. Throws unless the server then ends cleanly.
  void finish();

 private:
  void OnWriteDone(bool ok) override;
  void OnReadDone(bool ok) override;
  void OnDone(const grpc::Status& status) override;

  template <class Condition>
  std::unique_lock<std::mutex> await(Condition condition);
  // Gives up the right to write, which lets the call end.
  void release();
  // Waits for the call to end, and throws unless it ended well.
  void check_status();

  const Connection& connection_;
  grpc::TemplatedGenericStub<v1::VerifyStreamRequest, v1::VerifyStreamResponse> stub_;
  grpc::ClientContext context_;
  std::shared_ptr<const v1::VerifyStreamRequest> outgoing_;
  v1::VerifyStreamResponse incoming_;
  bool released_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<v1::VerifyStreamResponse> responses_;
  std::size_t unanswered_ = 0;
  bool writing_ = false;
  bool write_failed_ = false;
  bool read_ended_ = false;
  bool answered_unasked_ = false;
  bool done_ = false;
  grpc::Status status_;
};

}  // namespace pairgate::sdk
