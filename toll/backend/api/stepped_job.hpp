#pragma once

#include <functional>
#include <memory>
#include <string>

#include "service/job.hpp"
#include "service/worker_pool.hpp"
#include "toll_rules/steps.hpp"

namespace pairgate::toll::backend {

// Does the next part of some work. With the last, it sets the encoded response.
using Step = std::function<NextStep(std::string& response)>;

// A job with one slice for each step. A lengthy step runs in `aside`, in the turn of `owner`, while
// the job waits on no thread. Once begun, such a step runs to its end even if the job is gone.
std::unique_ptr<service::Job> stepped_job(service::Job::Plan plan, Step step,
                                          service::WorkerPool& aside, std::string owner);

}  // namespace pairgate::toll::backend
