// Sorting tasks into kinds.
#include <map>

#include "groups/batch.hpp"
#include "groups/cost.hpp"

namespace pairgate::group {
namespace {

struct Meaning {
  std::string_view name;
  Action action = Action::add;
  bool is_in_g2 = false;
};

// In the order of Operation.
constexpr auto meanings = std::to_array<Meaning>({{"unknown"},
                                                  {"g1_add", Action::add},
                                                  {"g2_add", Action::add, true},
                                                  {"g1_msm", Action::msm},
                                                  {"g2_msm", Action::msm, true},
                                                  {"pairing_check", Action::pairing_check},
                                                  {"pairing", Action::pairing},
                                                  {"map_g1", Action::map},
                                                  {"map_g2", Action::map, true},
                                                  {"hash_g1", Action::hash},
                                                  {"hash_g2", Action::hash, true},
                                                  {"validate_g1", Action::validate},
                                                  {"validate_g2", Action::validate, true}});

// This bounds the working memory, though one task is always held whole.
constexpr std::size_t most_cost_at_once = 16'384;

const Meaning& meaning_of(Operation operation) {
  const auto index = static_cast<std::size_t>(operation);
  return meanings[index < meanings.size() ? index : 0];
}

std::optional<Kind> kind_of(std::string_view name, Operation operation, Encoding encoding) {
  const AnyCurve* const curve = served_curve(name);
  const Meaning& meaning = meaning_of(operation);
  if (!curve || &meaning == meanings.data() ||
      (encoding != Encoding::standard && encoding != Encoding::evm))
    return std::nullopt;
  return Kind{*curve, {*curve, encoding}, meaning.action, meaning.is_in_g2};
}

Result unknown(const Task& task) {
  if (served_curve(task.curve))
    return {{}, Fault::unknown_operation, "the operation or the encoding is unknown"};
  return {{}, Fault::unknown_curve, "the curve must be bls12-381, alt-bn128 or bls24-509"};
}

struct Queue {
  std::vector<const Task*> tasks;
  std::size_t cost = 0;
};

// The results are those of all the tasks, which begin at `origin`.
Steps flush(Queue& queue, const Task* origin, Effort& effort, std::span<Result> results) {
  if (queue.tasks.empty()) co_return;
  const Task& first = *queue.tasks[0];
  const std::optional<Kind> kind = kind_of(first.curve, first.operation, first.encoding);
  std::vector<Result> some(queue.tasks.size(), kind ? Result() : unknown(first));
  if (kind) co_yield compute_alike(*kind, queue.tasks, effort, some);
  for (std::size_t i = 0; i < some.size(); ++i)
    results[queue.tasks[i] - origin] = std::move(some[i]);
  queue = Queue();
}

}  // namespace

std::string_view operation_name(Operation operation) { return meaning_of(operation).name; }

Operation parse_operation(std::string_view name) {
  for (std::size_t i = 0; i < meanings.size(); ++i) {
    if (meanings[i].name == name) return static_cast<Operation>(i);
  }
  return Operation::unknown;
}

std::string_view fault_name(Fault fault) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"none", "unspecified", "unknown_curve", "unknown_operation", "length", "encoding",
       "not_on_curve", "not_in_subgroup", "dst", "too_large"});
  const auto index = static_cast<std::size_t>(fault);
  return names[index < names.size() ? index : 1];
}

std::size_t cost_of(std::string_view curve, Operation operation, Encoding encoding,
                    std::size_t input_size) {
  const std::optional<Kind> kind = kind_of(curve, operation, encoding);
  if (!kind) return 1;
  const Layout& layout = kind->layout;
  const bool is_large = kind->curve.g2.format().degree > 2;
  const std::size_t in_g1 = is_large ? 3 : 1;
  const std::size_t in_g2 = is_large ? 16 : 3;
  const std::size_t point = kind->is_in_g2 ? in_g2 : in_g1;
  const auto terms = [&](std::size_t other_size) {
    return std::max<std::size_t>(1, input_size / (layout.point_size(kind->format()) + other_size));
  };
  switch (kind->action) {
    case Action::validate:
      return point;
    case Action::msm:
      return 2 * point * terms(layout.scalar_size());
    case Action::pairing:
    case Action::pairing_check:
      return 2 * in_g2 * (1 + terms(layout.point_size(kind->curve.g2.format())));
    default:
      return 2 * point + input_size / 16'384;
  }
}

Steps compute(std::span<const Task> tasks, Effort& effort, std::span<Result> results) {
  std::map<std::tuple<std::string_view, Operation, Encoding>, Queue> queues;
  for (const Task& task : tasks) {
    Queue& queue = queues[{task.curve, task.operation, task.encoding}];
    queue.tasks.push_back(&task);
    queue.cost += cost_of(task.curve, task.operation, task.encoding, task.input.size());
    if (queue.cost >= most_cost_at_once) co_yield flush(queue, tasks.data(), effort, results);
  }
  for (auto& entry : queues) co_yield flush(entry.second, tasks.data(), effort, results);
}

std::vector<Result> compute(std::span<const Task> tasks) {
  Effort effort;
  std::vector<Result> results(tasks.size());
  compute(tasks, effort, results).finish();
  return results;
}

}  // namespace pairgate::group
