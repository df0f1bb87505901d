#include "toll_api/stepped_job.hpp"

#include <atomic>
#include <exception>
#include <utility>

namespace pairgate::toll::backend {
namespace {

struct Stepping {
  void advance() { next = step(response); }

  Step step;
  NextStep next = NextStep::brief;
  std::string response;
  std::exception_ptr error;  // of a lengthy step
  // While it is false, all the above belongs to the other pool.
  std::atomic<bool> is_back = true;
};

class LengthyStep final : public service::Job {
 public:
  explicit LengthyStep(std::shared_ptr<Stepping> work) : work_(std::move(work)) {}

  Plan plan() const override { return {.queue = service::Queue::bulk}; }
  void run(std::size_t /*slice*/) override { work_->advance(); }
  std::size_t next_round() override { return work_->next == NextStep::lengthy ? 1 : 0; }
  std::string respond() override { return {}; }

 private:
  std::shared_ptr<Stepping> work_;
};

class SteppedJob final : public service::Job {
 public:
  SteppedJob(Plan plan, Step step, service::WorkerPool& aside, std::string owner)
      : plan_(std::move(plan)), aside_(aside), owner_(std::move(owner)) {
    work_->step = std::move(step);
    plan_.gate = &work_->is_back;
  }

  ~SteppedJob() override {
    if (away_) aside_.cancel(away_);
  }

  Plan plan() const override { return plan_; }

  void run(std::size_t /*slice*/) override {
    if (!work_->is_back) return;
    if (!std::exchange(away_, nullptr)) work_->advance();
    if (work_->error) std::rethrow_exception(work_->error);
    if (work_->next == NextStep::lengthy) send_away();
  }

  std::size_t next_round() override { return away_ || work_->next != NextStep::none ? 1 : 0; }
  std::string respond() override { return std::move(work_->response); }

 private:
  void send_away() {
    away_ = std::make_shared<service::Task>();
    away_->job = std::make_unique<LengthyStep>(work_);
    away_->plan = away_->job->plan();
    away_->caller = owner_;
    away_->done = [work = work_](const service::Outcome& outcome) {
      work->error = outcome.error;
      work->is_back = true;
    };
    work_->is_back = false;
    aside_.submit(away_);
  }

  Plan plan_;
  service::WorkerPool& aside_;
  std::string owner_;
  std::shared_ptr<Stepping> work_ = std::make_shared<Stepping>();
  service::TaskPtr away_;
};

}  // namespace

std::unique_ptr<service::Job> stepped_job(service::Job::Plan plan, Step step,
                                          service::WorkerPool& aside, std::string owner) {
  return std::make_unique<SteppedJob>(std::move(plan), std::move(step), aside, std::move(owner));
}

}  // namespace pairgate::toll::backend
