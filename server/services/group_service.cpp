#include "groups/cost.hpp"
#include "pairgate/v1/group.pb.h"
#include "services/batch_size.hpp"
#include "services/fields.hpp"
#include "services/handlers.hpp"
#include "services/sliced_job.hpp"

namespace pairgate::services {
namespace {

// An element of GT on bls24-509 in the response, which is the longest output.
constexpr std::size_t most_output_bytes = 1536;

// A compressed point grows as it is copied, decoded and put into lanes.
constexpr std::size_t working_copies = 12;

group::Encoding encoding_of(const v1::GroupTask& task) {
  return task.encoding() == v1::GROUP_ENCODING_EVM ? group::Encoding::evm
                                                   : group::Encoding::standard;
}

// An encoding from a later release must not pass for the standard one.
group::Operation operation_of(const v1::GroupTask& task) {
  return v1::GroupEncoding_IsValid(task.encoding())
             ? static_cast<group::Operation>(task.operation())
             : group::Operation::unknown;
}

class ComputeJob final : public SlicedJob {
 public:
  ComputeJob(std::string_view request, const Resources& resources)
      : SlicedJob(resources),
        request_(within_item_limit(request, v1::ComputeRequest::kTasksFieldNumber,
                                   group::max_tasks_in_request)),
        results_(request_->tasks().size()) {
    require_items(request_->tasks_size());
    std::vector<std::size_t> costs;
    std::vector<std::size_t> memories;
    for (const v1::GroupTask& task : request_->tasks()) {
      std::size_t cost =
          group::cost_of(task.curve(), operation_of(task), encoding_of(task), task.input().size()) +
          hashing_cost(task.dst().size());
      if (cost > group::max_task_cost) {
        results_[costs.size()] = {{},
                                  group::Fault::too_large,
                                  "the task costs " + std::to_string(cost) +
                                      ", and the server's limit is " +
                                      std::to_string(group::max_task_cost)};
        cost = 1;
      }
      costs.push_back(cost);
      memories.push_back(working_copies * task.input().size());
    }
    cut_by(costs);
    memory_ = request_.memory() + results_.size() * 2 * most_output_bytes;
    count_working_memory(memories);
  }

  Plan plan() const override { return plan_for(memory_, slicing().cost); }

  Steps work(std::size_t part) override {
    std::vector<group::Task> tasks;
    std::vector<std::size_t> places;
    for (std::size_t i = slicing().bounds[part]; i < slicing().bounds[part + 1]; ++i) {
      if (results_[i].fault != group::Fault::none) continue;
      const v1::GroupTask& task = request_->tasks(static_cast<int>(i));
      tasks.push_back({task.curve(), operation_of(task), bytes_of(task.input()), encoding_of(task),
                       task.dst()});
      places.push_back(i);
    }
    Effort effort{.step = step_cost};
    std::vector<group::Result> results(tasks.size());
    co_yield group::compute(tasks, effort, results);
    for (std::size_t i = 0; i < places.size(); ++i) results_[places[i]] = std::move(results.at(i));
  }

  std::string respond() override {
    v1::ComputeResponse response;
    for (const group::Result& result : results_) {
      v1::GroupResult& out = *response.add_results();
      out.set_output(text_of(result.output));
      out.set_fault(static_cast<v1::GroupFault>(result.fault));
      out.set_detail(ascii_prefix(result.detail, max_detail_bytes));
    }
    return response.SerializeAsString();
  }

 private:
  service::Decoded<v1::ComputeRequest> request_;
  std::vector<group::Result> results_;
  std::size_t memory_ = 0;
};

}  // namespace

JobPtr compute_in_groups(const service::Request& request, const Resources& resources) {
  return std::make_unique<ComputeJob>(request.bytes, resources);
}

}  // namespace pairgate::services
