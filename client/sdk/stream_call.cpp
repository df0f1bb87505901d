#include "sdk/stream_call.hpp"

#include <utility>

namespace pairgate::sdk {

StreamCall::StreamCall(const Connection& connection)
    : connection_(connection), stub_(connection.channel()) {
  connection.authorize(context_);
  // gRPC keeps a pointer to it.
  static const std::string path = "/pairgate.v1.VerificationService/VerifyStream";
  stub_.PrepareBidiStreamingCall(&context_, path, {}, this);
  AddHold();
  StartRead(&incoming_);
  StartCall();
}

StreamCall::~StreamCall() {
  context_.TryCancel();
  release();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return done_; });
}

template <class Condition>
std::unique_lock<std::mutex> StreamCall::await(Condition condition) {
  connection_.check_deadline();
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, connection_.request_timeout(), condition))
    throw connection_.failure({grpc::DEADLINE_EXCEEDED, "the stream has stalled"});
  return lock;
}

void StreamCall::send(std::shared_ptr<const v1::VerifyStreamRequest> request) {
  {
    const auto lock = await([this] { return !writing_; });
    if (write_failed_ || read_ended_) return;
    writing_ = true;
    ++unanswered_;
  }
  outgoing_ = std::move(request);
  StartWrite(outgoing_.get());
}

bool StreamCall::ready() {
  const std::scoped_lock lock(mutex_);
  return !responses_.empty() || read_ended_;
}

v1::VerifyStreamResponse StreamCall::receive() {
  {
    const auto lock = await([this] { return !responses_.empty() || read_ended_; });
    if (!responses_.empty()) {
      v1::VerifyStreamResponse response = std::move(responses_.front());
      responses_.pop_front();
      return response;
    }
  }
  check_status();
  throw connection_.bad_response("ended the stream with items unanswered");
}

void StreamCall::finish() {
  await([this] { return !writing_; });
  StartWritesDone();
  await([this] { return read_ended_; });
  check_status();
}

void StreamCall::release() {
  if (!std::exchange(released_, true)) RemoveHold();
}

void StreamCall::check_status() {
  release();
  const auto lock = await([this] { return done_; });
  if (answered_unasked_) throw connection_.bad_response("answered a batch that was never sent");
  connection_.check(status_);
}

void StreamCall::OnWriteDone(bool ok) {
  const std::scoped_lock lock(mutex_);
  writing_ = false;
  write_failed_ = !ok;
  changed_.notify_one();
}

void StreamCall::OnReadDone(bool ok) {
  std::unique_lock lock(mutex_);
  const bool expected = ok && unanswered_ > 0;
  if (expected) {
    --unanswered_;
    responses_.push_back(std::exchange(incoming_, {}));
  } else {
    answered_unasked_ = ok;
    read_ended_ = true;
  }
  changed_.notify_one();
  lock.unlock();

  if (expected) {
    StartRead(&incoming_);
  } else if (ok) {
    context_.TryCancel();
  }
}

void StreamCall::OnDone(const grpc::Status& status) {
  // Notified under the lock, since the waiter may destroy this object as soon as it is free.
  const std::scoped_lock lock(mutex_);
  status_ = status;
  done_ = true;
  changed_.notify_one();
}

}  // namespace pairgate::sdk
