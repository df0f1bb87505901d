#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "runtime/calls.hpp"

namespace pairgate::runtime {
namespace {

// A stream reads no further while its unanswered requests hold this much.
constexpr std::size_t window_bytes = 16 << 20;

// Events come from gRPC and from workers at once. Each one changes the state under the lock and
// then calls advance(), in which one thread at a time acts on it.
class StreamCall final : public StreamReactor {
 public:
  StreamCall(Dispatcher& dispatcher, JobFactory make_job)
      : dispatcher_(dispatcher), make_job_(std::move(make_job)) {
    advance(Lock(mutex_));
  }

  void OnReadDone(bool ok) override {
    Lock lock(mutex_);
    reading_ = false;
    if (!ok) {
      closed_ = true;
    } else if (!aborted_) {
      submit_request();
    }
    advance(std::move(lock));
  }

  void OnWriteDone(bool ok) override {
    Lock lock(mutex_);
    writing_ = false;
    requests_.pop_front();
    if (!ok) abort(grpc::Status::CANCELLED);
    advance(std::move(lock));
  }

  void OnCancel() override {
    Lock lock(mutex_);
    abort(grpc::Status::CANCELLED);
    advance(std::move(lock));
  }

  void OnDone() override { delete this; }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Request {
    Dispatcher::Admission admission;
    bool cancelled = false;
    bool done = false;
    Dispatcher::Outcome outcome;
  };

  // A refused request ends the stream, but only after the earlier ones are answered.
  void submit_request() {
    Request& request = requests_.emplace_back();
    try {
      request.admission = dispatcher_.submit(
          make_job_(incoming_), Dispatcher::Origin::stream,
          [this, &request](Dispatcher::Outcome outcome) { on_job_done(request, outcome); });
    } catch (...) {
      requests_.pop_back();
      status_ = status_of(std::current_exception());
      closed_ = true;
    }
    incoming_.Clear();
  }

  void on_job_done(Request& request, Dispatcher::Outcome& outcome) {
    Lock lock(mutex_);
    request.outcome = std::move(outcome);
    request.done = true;
    advance(std::move(lock));
  }

  void abort(const grpc::Status& status) {
    if (!std::exchange(aborted_, true)) status_ = status;
  }

  // gRPC is called without the lock, as it may run a reaction on the spot.
  void advance(Lock lock) {
    if (std::exchange(advancing_, true)) return;
    while (aborted_ ? cancel_a_job(lock) : write_next(lock) || read_next(lock)) {
    }
    if (!can_finish()) {
      advancing_ = false;
      return;
    }
    // advancing_ stays set, so that nothing follows Finish, which may delete this object.
    aborted_ = true;
    const grpc::Status status = status_;
    lock.unlock();
    Finish(status);
  }

  bool cancel_a_job(Lock& lock) {
    const auto request = std::find_if(requests_.begin(), requests_.end(),
                                      [](const Request& each) { return !each.cancelled; });
    if (request == requests_.end()) return false;
    request->cancelled = true;
    const WorkerPool::Ticket ticket = request->admission.ticket;
    lock.unlock();
    dispatcher_.cancel(ticket);
    lock.lock();
    return true;
  }

  bool write_next(Lock& lock) {
    if (writing_ || requests_.empty() || !requests_.front().done) return false;
    const Dispatcher::Outcome& outcome = requests_.front().outcome;
    if (!outcome.status.ok()) {
      abort(outcome.status);
      return true;
    }
    writing_ = true;
    lock.unlock();
    StartWrite(&outcome.response);
    lock.lock();
    return true;
  }

  bool read_next(Lock& lock) {
    if (reading_ || closed_ || !has_room()) return false;
    reading_ = true;
    lock.unlock();
    StartRead(&incoming_);
    lock.lock();
    return true;
  }

  // Small batches are not split, so it takes one for each thread, and some spare, to use them all.
  bool has_room() const {
    std::size_t bytes = 0;
    for (const Request& request : requests_) bytes += request.admission.bytes;
    return bytes < window_bytes && requests_.size() < dispatcher_.threads() + 2;
  }

  bool can_finish() const {
    if (!aborted_) return closed_ && requests_.empty();
    return !writing_ && std::all_of(requests_.begin(), requests_.end(),
                                    [](const Request& request) { return request.done; });
  }

  Dispatcher& dispatcher_;
  JobFactory make_job_;
  grpc::ByteBuffer incoming_;

  std::mutex mutex_;
  std::deque<Request> requests_;  // read, and not yet answered; a deque keeps them in place
  grpc::Status status_;
  bool reading_ = false;
  bool writing_ = false;
  bool closed_ = false;   // nothing more will be read
  bool aborted_ = false;  // nor written
  bool advancing_ = false;
};

}  // namespace

StreamReactor* start_stream(Dispatcher& dispatcher, JobFactory make_job) {
  return new StreamCall(dispatcher, std::move(make_job));
}

}  // namespace pairgate::runtime
