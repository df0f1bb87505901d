#include <algorithm>
#include <deque>
#include <exception>
#include <utility>

#include "sdk/calls.hpp"
#include "sdk/stream_call.hpp"

namespace pairgate::sdk {
namespace {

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

}  // namespace

std::uint64_t verify_stream(Connection& connection, const ItemSource& source,
                            const VerdictSink& sink) {
  Batcher batcher(source, connection.info());
  StreamCall call(connection);
  std::deque<Batch> unanswered;
  std::uint64_t count = 0;

  const auto deliver_oldest = [&] {
    const v1::VerifyStreamResponse response = call.receive();
    for (const Verdict& verdict :
         checked_verdicts(connection, unanswered.front(), response.verdicts()))
      sink(verdict);
    count += unanswered.front().size();
    unanswered.pop_front();
  };

  for (Batch batch = batcher.next(); batch.size() > 0; batch = batcher.next()) {
    v1::VerifyStreamRequest request;
    *request.mutable_items() = batch.take_items();
    call.send(std::move(request));
    unanswered.push_back(std::move(batch));
    while (unanswered.size() == batches_in_flight || (!unanswered.empty() && call.ready()))
      deliver_oldest();
  }
  while (!unanswered.empty()) deliver_oldest();
  batcher.rethrow_source_error();
  call.finish();
  return count;
}

}  // namespace pairgate::sdk
