#pragma once

#include <atomic>
#include <boost/asio/thread_pool.hpp>
#include <deque>
#include <functional>
#include <future>
#include <span>

#include "cli/verify/rows.hpp"

namespace pairgate::cli {

// Verifies batches on several threads, and hands them to a sink one at a time, in their first
// order. It holds at most two batches for each thread. Only one thread may call it.
//
// If verifying or the sink throws, the batches before that one are still delivered, none after it
// is, and the calls that wait for it throw that exception.
class Pipeline {
 public:
  // Gives one verdict for each item. It is never given an empty batch.
  using Verify = std::function<std::vector<Verdict>(std::span<const VerifyItem>)>;
  using Sink = std::function<void(const Batch&)>;

  Pipeline(std::size_t threads, Verify verify, Sink sink)
      : threads_(threads), verify_(std::move(verify)), sink_(std::move(sink)), workers_(threads) {}

  // Waits for room.
  void submit(Batch batch);
  // Waits until every batch is delivered.
  void finish() { wait_for_fewer_than(1); }
  bool has_idle_worker();

 private:
  Batch verified(Batch batch, std::uint64_t number);
  void wait_for_fewer_than(std::size_t count);

  std::size_t threads_;
  Verify verify_;
  Sink sink_;
  std::uint64_t submitted_ = 0;
  std::atomic<std::uint64_t> failed_ = UINT64_MAX;  // the number of a batch that failed
  std::deque<std::shared_future<void>> deliveries_;
  boost::asio::thread_pool deliverer_{1};
  boost::asio::thread_pool workers_;  // destroyed first, which ends any wait of the deliverer's
};

}  // namespace pairgate::cli
