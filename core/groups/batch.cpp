#include "groups/batch.hpp"

#include <algorithm>

namespace pairgate::group {
namespace {

using curve::PointFault;
using curve::SubgroupCheck;
using engines::AnyPoints;
using engines::G1Point;
using engines::G2Point;

// From this many terms on, buckets beat separate multiplications.
constexpr std::size_t shortest_msm = 32;

// A task's points in one group: first as they are encoded, and then decoded.
template <class Point>
struct Operands {
  std::vector<Bytes> encodings;
  std::vector<Point> points;
};

struct Input {
  Result& result;
  ByteView message{};
  std::string_view dst{};
  Operands<G1Point> g1{};
  Operands<G2Point> g2{};
  std::vector<engines::Scalar> scalars{};

  std::vector<Bytes>& encodings_in(const Kind& kind) {
    return kind.is_in_g2 ? g2.encodings : g1.encodings;
  }
};

template <class Point>
Operands<Point>& operands_of(Input& input) {
  return std::get<Operands<Point>&>(std::tie(input.g1, input.g2));
}

bool is_pairing(Action action) {
  return action == Action::pairing || action == Action::pairing_check;
}

// Of one term or pair, or else of the whole input.
std::size_t term_size(const Kind& kind) {
  const Layout& layout = kind.layout;
  if (kind.action == Action::map) return layout.element_size(kind.format());
  const std::size_t point = layout.point_size(kind.format());
  if (kind.action == Action::msm) return point + layout.scalar_size();
  if (is_pairing(kind.action)) return point + layout.point_size(kind.curve.g2.format());
  return kind.action == Action::add ? 2 * point : point;
}

void cut_up(const Kind& kind, ByteView rest, Input& input) {
  const Layout& layout = kind.layout;
  std::vector<Bytes>& encodings = input.encodings_in(kind);
  const auto take_point = [&] { encodings.push_back(layout.take_point(kind.format(), rest)); };
  const bool has_terms = kind.action == Action::msm || is_pairing(kind.action);
  const std::size_t size = term_size(kind);
  const bool is_whole = has_terms ? rest.size() % size == 0 : rest.size() == size;
  Bytes padded;
  if (layout.is_lenient() && !kind.is_in_g2 && (rest.empty() || !is_whole) &&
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
    encodings.push_back(layout.take_element(kind.format(), rest));
  } else if (kind.action == Action::add || kind.action == Action::validate) {
    take_point();
    if (kind.action == Action::add) take_point();
  } else {
    while (!rest.empty()) {
      take_point();
      if (kind.action == Action::msm) {
        input.scalars.push_back(kind.curve.scalars.reduce(layout.take_scalar(rest)));
      } else {
        input.g2.encodings.push_back(layout.take_point(kind.curve.g2.format(), rest));
      }
    }
  }
  if (!rest.empty()) throw Malformed{Fault::length, "the input has bytes past its end"};
}

Fault fault_of(PointFault fault) {
  if (fault == PointFault::not_on_curve) return Fault::not_on_curve;
  return fault == PointFault::not_in_subgroup ? Fault::not_in_subgroup : Fault::encoding;
}

// Decodes every input's points in one group, and drops the inputs that have a fault.
template <class Point>
void decode(const Kind& kind, const AnyPoints<Point>& group, std::vector<Input*>& inputs) {
  std::vector<ByteView> all;
  for (Input* input : inputs) {
    const std::vector<Bytes>& encodings = operands_of<Point>(*input).encodings;
    all.insert(all.end(), encodings.begin(), encodings.end());
  }
  const bool checks = kind.action != Action::add || kind.layout.checks_summands();
  std::vector<engines::Parsed<Point>> parsed =
      kind.action == Action::map
          ? group.map_vartime(all)
          : group.decode_vartime(all, checks ? SubgroupCheck::now : SubgroupCheck::by_caller);

  auto next = parsed.begin();
  for (Input* input : inputs) {
    auto& [encodings, points] = operands_of<Point>(*input);
    for (std::size_t i = 0; i < encodings.size(); ++i, ++next) {
      points.push_back(std::move(next->value));
      if (next->fault == PointFault::none || input->result.fault != Fault::none) continue;
      const std::string name = kind.action == Action::map
                                   ? "the field element"
                                   : "point " + std::to_string(i) +
                                         (std::is_same_v<Point, G1Point> ? " in G1" : " in G2");
      input->result = {
          {}, fault_of(next->fault), name + ' ' + std::string(fault_text(next->fault))};
    }
  }
  std::erase_if(inputs, [](const Input* input) { return input->result.fault != Fault::none; });
}

// The terms of all the short sums are multiplied together, so that they fill the lanes.
template <class Point>
std::vector<Point> sums_of(const AnyPoints<Point>& group, std::span<Input* const> inputs) {
  std::vector<Point> points;
  std::vector<engines::Scalar> scalars;
  for (Input* input : inputs) {
    if (input->scalars.empty() || input->scalars.size() >= shortest_msm) continue;
    const std::vector<Point>& own = operands_of<Point>(*input).points;
    points.insert(points.end(), own.begin(), own.end());
    scalars.insert(scalars.end(), input->scalars.begin(), input->scalars.end());
  }
  const std::vector<Point> products = group.multiply(points, scalars);

  std::vector<Point> sums;
  std::span<const Point> rest = products;
  for (Input* input : inputs) {
    const std::vector<Point>& own = operands_of<Point>(*input).points;
    const std::size_t count = input->scalars.size();
    if (count == 0) {
      sums.push_back(group.sum(own));
    } else if (count < shortest_msm) {
      sums.push_back(group.sum(rest.first(count)));
      rest = rest.subspan(count);
    } else {
      sums.push_back(group.msm_vartime(own, input->scalars));
    }
  }
  return sums;
}

template <class Point>
std::vector<Bytes> outputs_in(const AnyPoints<Point>& group, const Kind& kind,
                              std::vector<Input*>& inputs) {
  if (kind.action == Action::hash) {
    std::vector<hash::Message> messages;
    messages.reserve(inputs.size());
    for (const Input* input : inputs)
      messages.push_back({input->dst, {}, input->message, kind.curve.hash_function});
    return kind.layout.encode(group, group.hash(messages));
  }
  decode(kind, group, inputs);
  return kind.layout.encode(group, sums_of(group, inputs));
}

// Drops the inputs that have a fault, and gives an output for each of the others.
std::vector<Bytes> outputs_of(const Kind& kind, std::vector<Input*>& inputs) {
  const AnyCurve& curve = kind.curve;
  if (kind.is_in_g2) return outputs_in(curve.g2, kind, inputs);
  if (!is_pairing(kind.action)) return outputs_in(curve.g1, kind, inputs);

  decode(kind, curve.g1, inputs);
  decode(kind, curve.g2, inputs);
  engines::Pairings pairings;
  for (Input* input : inputs) {
    for (std::size_t i = 0; i < input->g1.points.size(); ++i)
      pairings.add(std::move(input->g1.points[i]), std::move(input->g2.points[i]));
    pairings.end_product();
  }
  const std::vector<engines::GtElement> products = curve.products(pairings);
  if (kind.action == Action::pairing) return curve.gt.encode(products, curve::Form::compressed);
  std::vector<Bytes> truths;
  truths.reserve(products.size());
  for (const engines::GtElement& product : products)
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
  for (std::size_t i = 0; Bytes & output : outputs_of(kind, inputs))
    inputs[i++]->result.output = std::move(output);
  return results;
}

}  // namespace pairgate::group
