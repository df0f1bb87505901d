#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "service/method.hpp"

namespace pairgate::service {

// A job of one slice, which counts as so many items. `work` returns the encoded response.
inline std::unique_ptr<Job> simple_job(const Request& request, std::function<std::string()> work,
                                       std::size_t items = 1, Queue queue = Queue::quick) {
  struct SimpleJob final : Job {
    Plan plan() const override { return shape; }
    void run(std::size_t /*slice*/) override { response = work(); }
    std::string respond() override { return std::move(response); }

    Plan shape;
    std::function<std::string()> work;
    std::string response;
  };

  auto job = std::make_unique<SimpleJob>();
  job->shape = {.queue = queue, .memory = 2 * request.bytes.size(), .items = items};
  job->work = std::move(work);
  return job;
}

}  // namespace pairgate::service
