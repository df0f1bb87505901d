// Client's call for group operations.
#include "groups/cost.hpp"
#include "pairgate/v1/group.pb.h"
#include "sdk/client_state.hpp"
#include "sdk/fields.hpp"

namespace pairgate {
namespace {

v1::GroupTask encode_task(const group::Task& task) {
  v1::GroupTask out;
  out.set_curve(sdk::encode_name(task.curve));
  out.set_operation(static_cast<v1::GroupOperation>(task.operation));
  out.set_input(text_of(task.input));
  out.set_encoding(static_cast<v1::GroupEncoding>(static_cast<int>(task.encoding) + 1));
  out.set_dst(task.dst);
  return out;
}

group::Result decode_result(const sdk::Connection& connection, const v1::GroupResult& result) {
  if (result.fault() == v1::GROUP_FAULT_UNSPECIFIED) {
    if (result.output().empty()) throw connection.bad_response("gave neither output nor fault");
    return {bytes_of(result.output())};
  }
  const bool is_known = v1::GroupFault_IsValid(result.fault());
  return {{},
          is_known ? static_cast<group::Fault>(result.fault()) : group::Fault::unspecified,
          wire::shown(result.detail())};
}

}  // namespace

std::vector<group::Result> Client::compute(std::span<const group::Task> tasks) const {
  const std::size_t limit = state_->info().limits.max_request_bytes;
  std::vector<group::Result> results(tasks.size());
  v1::ComputeRequest request;
  std::vector<std::size_t> places;
  std::size_t bytes = 0;
  std::size_t cost = 0;

  const auto send = [&] {
    if (places.empty()) return;
    const auto response = state_->call<v1::ComputeResponse>(request);
    state_->check_count(response.results_size(), "result", places.size());
    auto place = places.begin();
    for (const v1::GroupResult& result : response.results())
      results[*place++] = decode_result(*state_, result);
    request.Clear();
    places.clear();
    bytes = cost = 0;
  };

  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const group::Task& task = tasks[i];
    v1::GroupTask encoded = encode_task(task);
    const std::size_t size = sdk::field_bytes(encoded.ByteSizeLong());
    if (size > limit) {
      results[i] = {{},
                    group::Fault::too_large,
                    "the task is larger than the server's limit of " + std::to_string(limit) +
                        " bytes for a request"};
      continue;
    }
    // The cost keeps each request well within its timeout.
    if (places.size() == group::max_tasks_in_request || bytes + size > limit ||
        cost >= group::max_task_cost)
      send();
    *request.add_tasks() = std::move(encoded);
    places.push_back(i);
    bytes += size;
    cost += group::cost_of(task.curve, task.operation, task.encoding, task.input.size());
  }
  send();
  return results;
}

}  // namespace pairgate
