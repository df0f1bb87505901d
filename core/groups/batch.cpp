#include "groups/batch.hpp"

#include <algorithm>
#include <iterator>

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
  Bytes padded{};  // stands for an input that EIP-196 pads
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

// Checks the input as a whole. It returns a list of terms or pairs, and cuts any other input up.
ByteView cut_front(const Kind& kind, Input& input) {
  if (input.dst.empty() == (kind.action == Action::hash))
    throw Malformed{Fault::dst, "a hash needs a dst, and nothing else takes one"};
  if (kind.action == Action::hash) return {};
  ByteView rest = input.message;
  const Layout& layout = kind.layout;
  std::vector<Bytes>& encodings = input.encodings_in(kind);
  const auto take_point = [&] { encodings.push_back(layout.take_point(kind.format(), rest)); };
  const bool has_terms = kind.action == Action::msm || is_pairing(kind.action);
  const std::size_t size = term_size(kind);
  const bool is_whole = has_terms ? rest.size() % size == 0 : rest.size() == size;
  Bytes& padded = input.padded;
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

  if (has_terms) return rest;
  if (kind.action == Action::map) {
    encodings.push_back(layout.take_element(kind.format(), rest));
  } else {
    take_point();
    if (kind.action == Action::add) take_point();
  }
  if (!rest.empty()) throw Malformed{Fault::length, "the input has bytes past its end"};
  return {};
}

void take_term(const Kind& kind, ByteView& rest, Input& input) {
  const Layout& layout = kind.layout;
  input.encodings_in(kind).push_back(layout.take_point(kind.format(), rest));
  if (kind.action == Action::msm) {
    input.scalars.push_back(kind.curve.scalars.reduce(layout.take_scalar(rest)));
  } else {
    input.g2.encodings.push_back(layout.take_point(kind.curve.g2.format(), rest));
  }
}

Steps cut_up(const Kind& kind, Effort& effort, Input& input) {
  constexpr std::size_t term_cost = 4;
  try {
    for (ByteView rest = cut_front(kind, input); !rest.empty();) {
      take_term(kind, rest, input);
      if (effort.spend(term_cost)) co_yield Steps::pause;
    }
  } catch (const Malformed& malformed) {
    input.result = {{}, malformed.fault, malformed.detail};
  }
}

// Of decoding a point with every check, or of its share in a long sum of multiples.
template <class Point>
std::size_t cost_in(const AnyPoints<Point>& group) {
  return 2 * Effort::point_cost(group.size());
}

template <class Item>
void append(std::vector<Item>& all, std::vector<Item> more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

Fault fault_of(PointFault fault) {
  if (fault == PointFault::not_on_curve) return Fault::not_on_curve;
  return fault == PointFault::not_in_subgroup ? Fault::not_in_subgroup : Fault::encoding;
}

// Decodes every input's points in one group, and drops the inputs that have a fault.
template <class Point>
Steps decode(const Kind& kind, const AnyPoints<Point>& group, const Effort& effort,
             std::vector<Input*>& inputs) {
  std::vector<ByteView> all;
  for (Input* input : inputs) {
    const std::vector<Bytes>& encodings = operands_of<Point>(*input).encodings;
    all.insert(all.end(), encodings.begin(), encodings.end());
  }
  const bool checks = kind.action != Action::add || kind.layout.checks_summands();
  std::vector<engines::Parsed<Point>> parsed;
  while (parsed.size() < all.size()) {
    const engines::Views some = effort.part(std::span(all), parsed.size(), 2 * cost_in(group));
    append(parsed, kind.action == Action::map
                       ? group.map_vartime(some)
                       : group.decode_vartime(
                             some, checks ? SubgroupCheck::now : SubgroupCheck::by_caller));
    co_yield Steps::pause;
  }

  auto next = parsed.begin();
  for (Input* input : inputs) {
    Operands<Point>& operands = operands_of<Point>(*input);
    for (std::size_t i = 0; i < operands.encodings.size(); ++i, ++next) {
      operands.points.push_back(std::move(next->value));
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

template <class Point>
Steps long_sum(const AnyPoints<Point>& group, std::span<const Point> points,
               engines::Scalars scalars, const Effort& effort, Point& sum) {
  for (std::size_t done = 0; done < points.size();) {
    const auto some = effort.part(points, done, cost_in(group));
    sum = group.add(sum, group.msm_vartime(some, scalars.subspan(done, some.size())));
    done += some.size();
    co_yield Steps::pause;
  }
}

// The terms of all the short sums are multiplied together, so that they fill the lanes.
template <class Point>
Steps add_up(const AnyPoints<Point>& group, std::span<Input* const> inputs, const Effort& effort,
             std::vector<Point>& sums) {
  std::vector<Point> points;
  std::vector<engines::Scalar> scalars;
  for (Input* input : inputs) {
    if (input->scalars.empty() || input->scalars.size() >= shortest_msm) continue;
    const std::vector<Point>& own = operands_of<Point>(*input).points;
    points.insert(points.end(), own.begin(), own.end());
    scalars.insert(scalars.end(), input->scalars.begin(), input->scalars.end());
  }
  std::vector<Point> products;
  while (products.size() < points.size()) {
    const auto some = effort.part(std::span(points), products.size(), 2 * cost_in(group));
    append(products,
           group.multiply(some, std::span(scalars).subspan(products.size(), some.size())));
    co_yield Steps::pause;
  }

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
      sums.push_back(group.identity());
      co_yield long_sum<Point>(group, own, input->scalars, effort, sums.back());
    }
  }
}

// These two drop the inputs that have a fault, and give an output for each of the others.
template <class Point>
Steps compute_points(const AnyPoints<Point>& group, const Kind& kind, const Effort& effort,
                     std::vector<Input*>& inputs, std::vector<Bytes>& outputs) {
  std::vector<Point> points;
  if (kind.action != Action::hash) {
    co_yield decode(kind, group, effort, inputs);
    co_yield add_up(group, inputs, effort, points);
  }
  while (points.size() < inputs.size()) {
    std::vector<hash::Message> messages;
    for (const Input* input : effort.part(std::span(inputs), points.size(), 2 * cost_in(group)))
      messages.push_back({input->dst, {}, input->message, kind.curve.hash_function});
    append(points, group.hash(messages));
    co_yield Steps::pause;
  }
  outputs = kind.layout.encode(group, points);
}

// A product that is too long for a step is cut, and its parts are multiplied in GT.
Steps compute_pairings(const Kind& kind, const Effort& effort, std::vector<Input*>& inputs,
                       std::vector<Bytes>& outputs) {
  const AnyCurve& curve = kind.curve;
  co_yield decode(kind, curve.g1, effort, inputs);
  co_yield decode(kind, curve.g2, effort, inputs);
  const std::size_t most_pairs = effort.share(Effort::pair_cost(curve.g2.size()));
  std::vector<engines::GtElement> products;
  std::size_t next = 0;
  std::size_t pairs_done = 0;  // of the next input
  while (next < inputs.size()) {
    const bool continues = pairs_done > 0;
    engines::Pairings pairings;
    // A final exponentiation counts as two pairs.
    const auto has_room = [&] {
      return pairings.g1.size() + 2 * pairings.ends.size() < most_pairs;
    };
    while (next < inputs.size() && has_room()) {
      Input& input = *inputs[next];
      for (; pairs_done < input.g1.points.size() && has_room(); ++pairs_done)
        pairings.add(std::move(input.g1.points[pairs_done]),
                     std::move(input.g2.points[pairs_done]));
      pairings.end_product();
      if (pairs_done < input.g1.points.size()) break;
      pairs_done = 0;
      ++next;
    }
    std::vector<engines::GtElement> some = curve.products(pairings);
    if (continues) {
      some[0] = curve.gt.add(some[0], products.back());
      products.pop_back();
    }
    append(products, std::move(some));
    co_yield Steps::pause;
  }
  if (kind.action == Action::pairing) {
    outputs = curve.gt.encode(products, curve::Form::compressed);
    co_return;
  }
  for (const engines::GtElement& product : products)
    outputs.push_back(kind.layout.encode(curve.gt.is_identity(product)));
}

}  // namespace

Steps compute_alike(const Kind& kind, std::span<const Task* const> tasks, Effort& effort,
                    std::span<Result> results) {
  std::vector<Input> all;
  all.reserve(tasks.size());
  std::vector<Input*> inputs;
  for (const Task* task : tasks) {
    Input& input = all.emplace_back(Input{results[all.size()], task->input, task->dst});
    co_yield cut_up(kind, effort, input);
    if (input.result.fault == Fault::none) inputs.push_back(&input);
  }
  std::vector<Bytes> outputs;
  if (is_pairing(kind.action)) {
    co_yield compute_pairings(kind, effort, inputs, outputs);
  } else if (kind.is_in_g2) {
    co_yield compute_points(kind.curve.g2, kind, effort, inputs, outputs);
  } else {
    co_yield compute_points(kind.curve.g1, kind, effort, inputs, outputs);
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) inputs[i]->result.output = std::move(outputs[i]);
}

}  // namespace pairgate::group
