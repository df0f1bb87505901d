#include "groups/batch.hpp"

#include <algorithm>

namespace pairgate::group {
namespace {

using curve::PointFault;
using curve::SubgroupCheck;
using schemes::AnyPoints;

// From this many terms on, buckets beat separate multiplications.
constexpr std::size_t shortest_msm = 32;

// A task's parts: first as they are encoded, and then decoded.
struct Input {
  Result& result;
  ByteView message{};
  std::string_view dst{};
  std::array<std::vector<Bytes>, 2> encodings{};  // of its own group, and a pairing's of G2
  std::array<std::vector<Value>, 2> points{};
  std::vector<Value> scalars{};
};

bool is_pairing(Action action) {
  return action == Action::pairing || action == Action::pairing_check;
}

// Of one term or pair, or else of the whole input.
std::size_t term_size(const Kind& kind) {
  const Layout& layout = kind.layout;
  if (kind.action == Action::map) return layout.element_size(kind.group);
  const std::size_t point = layout.point_size(kind.group);
  if (kind.action == Action::msm) return point + layout.scalar_size();
  if (is_pairing(kind.action)) return point + layout.point_size(kind.curve.g2);
  return kind.action == Action::add ? 2 * point : point;
}

void cut_up(const Kind& kind, ByteView rest, Input& input) {
  const Layout& layout = kind.layout;
  const auto take_point = [&] {
    input.encodings[0].push_back(layout.take_point(kind.group, rest));
  };
  const bool has_terms = kind.action == Action::msm || is_pairing(kind.action);
  const std::size_t size = term_size(kind);
  const bool is_whole = has_terms ? rest.size() % size == 0 : rest.size() == size;
  Bytes padded;
  if (layout.is_lenient() && kind.group.degree() == 1 && (rest.empty() || !is_whole) &&
      (kind.action == Action::add || kind.action == Action::msm)) {
    padded.resize(size);
    std::copy_n(rest.begin(), std::min(size, rest.size()), padded.begin());
    rest = padded;
  } else if (layout.has_fixed_sizes() && !is_whole) {
    throw Malformed{Fault::length, "the input has " + std::to_string(rest.size()) +
                                       (has_terms ? " bytes, not a multiple of " : " bytes, not ") +
                                       std::to_string(size)};
  }
  if (rest.empty() && !(layout.is_lenient() && is_pairing(kind.action)))
    throw Malformed{Fault::length, "the input is empty"};

  if (kind.action == Action::map) {
    input.encodings[0].push_back(layout.take_element(kind.group, rest));
  } else if (kind.action == Action::add || kind.action == Action::validate) {
    take_point();
    if (kind.action == Action::add) take_point();
  } else {
    while (!rest.empty()) {
      take_point();
      if (kind.action == Action::msm) {
        input.scalars.push_back(kind.curve.scalars.reduce(layout.take_scalar(rest)));
      } else {
        input.encodings[1].push_back(layout.take_point(kind.curve.g2, rest));
      }
    }
  }
  if (!rest.empty()) throw Malformed{Fault::length, "the input has bytes past its end"};
}

Fault fault_of(PointFault fault) {
  if (fault == PointFault::not_on_curve) return Fault::not_on_curve;
  return fault == PointFault::not_in_subgroup ? Fault::not_in_subgroup : Fault::encoding;
}

// Decodes one of the two lists of every input, and drops the inputs that have a fault.
void decode(const Kind& kind, std::size_t list, std::vector<Input*>& inputs) {
  const AnyPoints& group = list == 0 ? kind.group : kind.curve.g2;
  std::vector<ByteView> all;
  for (const Input* input : inputs)
    all.insert(all.end(), input->encodings[list].begin(), input->encodings[list].end());
  const bool checks = kind.action != Action::add || kind.layout.checks_summands();
  std::vector<schemes::Parsed> parsed =
      kind.action == Action::map
          ? group.map_vartime(all)
          : group.decode_vartime(all, checks ? SubgroupCheck::now : SubgroupCheck::by_caller);

  auto next = parsed.begin();
  for (Input* input : inputs) {
    for (std::size_t i = 0; i < input->encodings[list].size(); ++i, ++next) {
      input->points[list].push_back(std::move(next->value));
      if (next->fault == PointFault::none || input->result.fault != Fault::none) continue;
      const std::string name =
          kind.action == Action::map
              ? "the field element"
              : "point " + std::to_string(i) + (group.degree() == 1 ? " in G1" : " in G2");
      input->result = {
          {}, fault_of(next->fault), name + ' ' + std::string(fault_text(next->fault))};
    }
  }
  std::erase_if(inputs, [](const Input* input) { return input->result.fault != Fault::none; });
}

// The terms of all the short sums are multiplied together, so that they fill the lanes.
std::vector<Value> sums_of(const AnyPoints& group, std::span<Input* const> inputs) {
  std::vector<Value> points;
  std::vector<Value> scalars;
  for (const Input* input : inputs) {
    if (input->scalars.empty() || input->scalars.size() >= shortest_msm) continue;
    points.insert(points.end(), input->points[0].begin(), input->points[0].end());
    scalars.insert(scalars.end(), input->scalars.begin(), input->scalars.end());
  }
  const std::vector<Value> products = group.multiply(points, scalars);

  std::vector<Value> sums;
  schemes::Values rest = products;
  for (const Input* input : inputs) {
    const std::size_t count = input->scalars.size();
    if (count == 0) {
      sums.push_back(group.sum(input->points[0]));
    } else if (count < shortest_msm) {
      sums.push_back(group.sum(rest.first(count)));
      rest = rest.subspan(count);
    } else {
      sums.push_back(group.msm_vartime(input->points[0], input->scalars));
    }
  }
  return sums;
}

std::vector<Bytes> outputs_of(const Kind& kind, std::span<Input* const> inputs) {
  const AnyCurve& curve = kind.curve;
  if (kind.action == Action::hash) {
    std::vector<hash::Message> messages;
    for (const Input* input : inputs)
      messages.push_back({input->dst, {}, input->message, curve.hash_function});
    return kind.layout.encode(kind.group, kind.group.hash(messages));
  }
  if (!is_pairing(kind.action)) return kind.layout.encode(kind.group, sums_of(kind.group, inputs));

  schemes::Pairings pairings;
  for (Input* input : inputs) {
    for (std::size_t i = 0; i < input->points[0].size(); ++i)
      pairings.add(std::move(input->points[0][i]), std::move(input->points[1][i]));
    pairings.end_product();
  }
  const std::vector<Value> products = curve.products(pairings);
  if (kind.action == Action::pairing) return curve.gt.encode(products, curve::Form::compressed);
  std::vector<Bytes> truths;
  truths.reserve(products.size());
  for (const Value& product : products)
    truths.push_back(kind.layout.encode(curve.gt.is_identity(product)));
  return truths;
}

}  // namespace

std::vector<Result> compute_alike(const Kind& kind, std::span<const Task* const> tasks) {
  std::vector<Result> results(tasks.size());
  std::vector<Input> all;
  all.reserve(tasks.size());
  std::vector<Input*> inputs;
  for (const Task* task : tasks) {
    Input& input = all.emplace_back(Input{results[all.size()], task->input, task->dst});
    try {
      if (task->dst.empty() == (kind.action == Action::hash))
        throw Malformed{Fault::dst, "a hash needs a dst, and nothing else takes one"};
      if (kind.action != Action::hash) cut_up(kind, task->input, input);
      inputs.push_back(&input);
    } catch (const Malformed& malformed) {
      input.result = {{}, malformed.fault, malformed.detail};
    }
  }
  decode(kind, 0, inputs);
  if (is_pairing(kind.action)) decode(kind, 1, inputs);
  for (std::size_t i = 0; Bytes & output : outputs_of(kind, inputs))
    inputs[i++]->result.output = std::move(output);
  return results;
}

}  // namespace pairgate::group
