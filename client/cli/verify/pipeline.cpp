#include "cli/verify/pipeline.hpp"

#include <boost/asio/post.hpp>
#include <utility>

namespace pairgate::cli {

void Pipeline::submit(Batch batch) {
  wait_for_fewer_than(2 * threads_);
  std::packaged_task<Batch()> work(
      [this, batch = std::move(batch), number = submitted_++]() mutable {
        return verified(std::move(batch), number);
      });
  auto previous = deliveries_.empty() ? std::shared_future<void>() : deliveries_.back();
  std::packaged_task<void()> delivery([this, result = work.get_future(), previous]() mutable {
    // This passes a failure on. It lets go, or each delivery would keep all the earlier ones.
    if (previous.valid()) std::exchange(previous, {}).get();
    sink_(result.get());
  });
  boost::asio::post(workers_, [work = std::move(work)]() mutable { work(); });
  deliveries_.push_back(delivery.get_future().share());
  boost::asio::post(deliverer_, [delivery = std::move(delivery)]() mutable { delivery(); });
}

bool Pipeline::has_idle_worker() {
  while (!deliveries_.empty() &&
         deliveries_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    wait_for_fewer_than(deliveries_.size());
  return deliveries_.size() < threads_;
}

Batch Pipeline::verified(Batch batch, std::uint64_t number) try {
  // What follows a failure is never delivered, so it need not wait for a server that has gone.
  if (!batch.items.empty() && number < failed_) batch.settle(verify_(batch.items));
  return batch;
} catch (...) {
  failed_ = number;
  throw;
}

void Pipeline::wait_for_fewer_than(std::size_t count) {
  for (; deliveries_.size() >= count; deliveries_.pop_front()) deliveries_.front().get();
}

}  // namespace pairgate::cli
