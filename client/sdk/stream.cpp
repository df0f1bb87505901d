#include <algorithm>
#include <deque>
#include <exception>
#include <utility>

#include "connection/backoff.hpp"
#include "sdk/client_state.hpp"
#include "sdk/stream_call.hpp"

namespace pairgate {
namespace {

using sdk::Batch;
using sdk::Connection;
using sdk::StreamCall;

// A server thread needs about this many items to spread the fixed cost of a batch.
constexpr std::size_t items_per_thread = 1024;
// One being judged, one queued behind it, and one on its way.
constexpr std::size_t batches_in_flight = 3;
// A slow source gets short batches, so that its verdicts do not wait for a full one.
constexpr std::chrono::milliseconds longest_fill{250};

// Cuts a source into batches.
class Batcher {
 public:
  Batcher(const ItemSource& source, const ServerInfo& server)
      : source_(source),
        max_items_(std::min(server.limits.max_batch_items, items_per_thread * server.threads)),
        max_bytes_(server.limits.max_request_bytes) {}

  // Empty once the source has ended or thrown.
  Batch next() {
    Batch batch(max_items_, max_bytes_);
    const auto deadline = std::chrono::steady_clock::now() + longest_fill;
    while (!batch.full()) {
      if (!held_) held_ = pull();
      if (!held_ || !batch.add(*held_)) break;
      held_.reset();
      if (std::chrono::steady_clock::now() > deadline) break;
    }
    return batch;
  }

  void rethrow_source_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::optional<VerifyItem> pull() {
    if (ended_) return std::nullopt;
    try {
      if (auto item = source_()) return item;
    } catch (...) {
      error_ = std::current_exception();
    }
    ended_ = true;
    return std::nullopt;
  }

  const ItemSource& source_;
  std::size_t max_items_;
  std::size_t max_bytes_;
  std::optional<VerifyItem> held_;  // pulled, but too large for the batch before
  bool ended_ = false;
  std::exception_ptr error_;
};

// The batches in flight. After a refusal with a hint, or the loss of the server, it sends them
// again on a new call.
class Window {
 public:
  explicit Window(const Connection& connection)
      : connection_(connection), call_(std::make_unique<StreamCall>(connection)) {}

  std::size_t size() const { return unanswered_.size(); }
  bool has_answer() { return !unanswered_.empty() && call_->ready(); }

  void send(Batch batch) {
    auto request = std::make_shared<v1::VerifyStreamRequest>();
    *request->mutable_items() = batch.take_items();
    call_->send(request);
    unanswered_.push_back({std::move(batch), std::move(request)});
  }

  std::vector<Verdict> take_oldest() {
    const v1::VerifyStreamResponse response = receive();
    connection_.note_answer();
    auto verdicts = unanswered_.front().batch.verdicts(connection_, response.verdicts());
    unanswered_.pop_front();
    return verdicts;
  }

  void finish() {
    try {
      call_->finish();
    } catch (const ServiceError& error) {
      // There is nothing left to send again.
      if (error.retry_after().count() == 0 && error.code() != ServiceError::Code::unavailable)
        throw;
    }
  }

 private:
  struct Sent {
    Batch batch;
    std::shared_ptr<const v1::VerifyStreamRequest> request;
  };

  v1::VerifyStreamResponse receive() {
    for (wire::Backoff backoff(connection_.retry_timeout());;) {
      try {
        return call_->receive();
      } catch (const ServiceError& error) {
        if (!backoff.wait(connection_.pause_after(error))) throw;
      }
      call_ = std::make_unique<StreamCall>(connection_);
      for (const Sent& sent : unanswered_) call_->send(sent.request);
    }
  }

  const Connection& connection_;
  std::unique_ptr<StreamCall> call_;
  std::deque<Sent> unanswered_;
};

}  // namespace

std::uint64_t Client::verify_stream(const ItemSource& source, const VerdictSink& sink) const {
  Batcher batcher(source, state_->info());
  Window window(*state_);
  std::uint64_t count = 0;

  const auto deliver_oldest = [&] {
    for (const Verdict& verdict : window.take_oldest()) {
      sink(verdict);
      ++count;
    }
  };

  for (Batch batch = batcher.next(); batch.size() > 0; batch = batcher.next()) {
    window.send(std::move(batch));
    while (window.size() == batches_in_flight || window.has_answer()) deliver_oldest();
  }
  while (window.size() > 0) deliver_oldest();
  batcher.rethrow_source_error();
  window.finish();
  return count;
}

}  // namespace pairgate
