// AnyCurve, over one curve's engine.
#pragma once

#include <cstring>

#include "bls/any_curve.hpp"
#include "bls/engine.hpp"

namespace pairgate::schemes {

template <class T>
Value as_value(const T& item) {
  Value value(sizeof item / sizeof(Value::value_type));
  std::memcpy(value.data(), &item, sizeof item);
  return value;
}

template <class T>
T from_value(const Value& value) {
  if (value.size() * sizeof(Value::value_type) != sizeof(T))
    throw std::logic_error("a value is of another kind");
  T item;
  std::memcpy(&item, value.data(), sizeof item);
  return item;
}

template <class Items>
std::vector<Value> as_values(const Items& items) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(as_value(item));
  return values;
}

template <class T>
WipedVector<T> from_values(Values values) {
  WipedVector<T> items;
  items.reserve(values.size());
  for (const Value& value : values) items.push_back(from_value<T>(value));
  return items;
}

template <class Params>
class ScalarsOn final : public AnyScalars {
  struct Order {
    static constexpr kernels::Natural p = Params::r;
  };
  using Fr = field::Stored<Order>;
  using Scalar = curve::Scalar<Params>;
  static constexpr std::size_t limbs = std::tuple_size_v<Scalar>;

  static Fr load(const Value& a) {
    return Fr::from_integer(kernels::resized<Fr::Modulus::n>(from_value<Scalar>(a)));
  }
  static Value store(const Fr& a) { return as_value(kernels::resized<limbs>(a.to_integers()[0])); }

  std::size_t size() const override { return kernels::divide_up(Fr::Modulus::bits, 8); }

  Bytes order() const override {
    Bytes out(size());
    kernels::to_big_endian(out, Fr::Modulus::p);
    return out;
  }

  SecretBytes encode(const Value& a) const override {
    SecretBytes out(size());
    kernels::to_big_endian(out, from_value<Scalar>(a));
    return out;
  }

  Value reduce(ByteView number) const override {
    constexpr std::size_t piece = 24;
    static const Fr shift = Fr::from_natural(kernels::Natural::two_to(8 * piece));
    Fr sum = Fr::zero();
    for (std::size_t taken = number.size() % piece; !number.empty(); taken = piece) {
      sum = sum * shift +
            Fr::from_integer(kernels::from_big_endian<Fr::Modulus::n>(number.first(taken)));
      number = number.subspan(taken);
    }
    return store(sum);
  }

  std::optional<Value> decode(ByteView encoding) const override {
    if (encoding.size() != size()) return std::nullopt;
    Wiped<Scalar> scalar;
    scalar.value = kernels::from_big_endian<limbs>(encoding);
    const kernels::Word fits =
        kernels::is_less_bit(scalar.value, Params::r.template limbs<limbs>());
    if (kernels::revealed(fits & ~kernels::is_zero_bit(scalar.value)) == 0) return std::nullopt;
    return as_value(scalar.value);
  }

  // A sum is the same with Montgomery's factor or without.
  Value sum(Values values) const override {
    Fr total = Fr::zero();
    for (const Value& a : values)
      total += Fr{kernels::resized<Fr::Modulus::n>(from_value<Scalar>(a))};
    return as_value(kernels::resized<limbs>(total.raw));
  }

  Value negate(const Value& a) const override { return store(-load(a)); }
  Value multiply(const Value& a, const Value& b) const override { return store(load(a) * load(b)); }
  Value invert(const Value& a) const override { return store(inverse(load(a))); }
};

template <class Params>
using EngineSource = const EngineOn<Params>& (*)();

template <class G>
class PointsOn final : public AnyPoints {
 public:
  explicit PointsOn(EngineSource<typename G::Params> source) : engine_(source) {}

 private:
  using Point = curve::Point<G>;
  using Field = typename G::Field;
  using Scalar = curve::Scalar<typename G::Params>;
  using Encoding = curve::Encoding<G>;

  const GroupEngine<G>& group() const { return engine_().template group<G>(); }

  std::size_t size(curve::Form form) const override {
    return form == curve::Form::compressed ? Encoding::compressed_size
                                           : Encoding::uncompressed_size;
  }

  std::size_t degree() const override { return Field::degree; }

  curve::Flags flags() const override { return Encoding::flags; }

  Value generator() const override {
    static const Point point = Point::from(G::generator());
    return as_value(point);
  }

  std::vector<Parsed> decode_vartime(Views encodings,
                                     curve::SubgroupCheck subgroup) const override {
    std::vector<Parsed> out;
    out.reserve(encodings.size());
    for (const auto& [point, fault] : group().decode_vartime(encodings, subgroup))
      out.push_back({as_value(point), fault});
    return out;
  }

  std::vector<Bytes> encode(Values values, curve::Form form) const override {
    return group().encode(from_values<Point>(values), form);
  }

  bool is_identity(const Value& a) const override {
    return from_value<Point>(a).is_identity().revealed().holds_vartime();
  }

  Value sum(Values values) const override {
    return as_value(group().sum(from_values<Point>(values)));
  }
  Value negate(const Value& a) const override { return as_value(-from_value<Point>(a)); }

  std::vector<Value> multiply(Values members, Values scalars) const override {
    return as_values(group().multiply(from_values<Point>(members), from_values<Scalar>(scalars)));
  }

  std::vector<Value> hash(std::span<const hash::Message> messages) const override {
    return as_values(group().clear_cofactor(group().hash_uncleared(messages)));
  }

  std::vector<Parsed> map_vartime(Views encodings) const override {
    std::vector<Parsed> out(encodings.size(),
                            {as_value(Point::identity()), curve::PointFault::none});
    std::vector<Field> elements(encodings.size(), Field::zero());
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i].fault = curve::decode_element(elements[i], encodings[i]);
    const std::vector<Point> points = group().clear_cofactor(group().map_uncleared(elements));
    for (std::size_t i = 0; i < out.size(); ++i) {
      if (out[i].fault == curve::PointFault::none) out[i].value = as_value(points[i]);
    }
    return out;
  }

  Value msm_vartime(Values points, Values scalars) const override {
    return as_value(group().msm_vartime(from_values<Point>(points), from_values<Scalar>(scalars)));
  }

  EngineSource<typename G::Params> engine_;
};

template <class Params>
class GtOn final : public AnyTarget {
 public:
  explicit GtOn(EngineSource<Params> source) : engine_(source) {}

 private:
  using F = field::Stored<Params>;
  using Gt = pairing::Gt<F>;

  std::string_view kernel() const override { return engine_().kernel; }

  std::vector<Value> products(const Pairings& pairings) const override {
    using Operands = typename PairingEngine<Params>::Pair;
    WipedVector<Operands> pairs;
    pairs.reserve(pairings.g1.size());
    for (std::size_t i = 0; i < pairings.g1.size(); ++i) {
      pairs.push_back({from_value<decltype(Operands::p)>(pairings.g1[i]),
                       from_value<decltype(Operands::q)>(pairings.g2[i])});
    }
    return as_values(engine_().pairing.products(pairs, pairings.ends));
  }

  std::size_t size(curve::Form /*form*/) const override {
    return Params::embedding_degree * curve::element_size<F>;
  }

  Value generator() const override {
    static const Gt value = from_value<Gt>(
        products(Pairings()
                     .add(as_value(curve::Point<curve::G1<F>>::from(curve::G1<F>::generator())),
                          as_value(curve::Point<curve::G2<F>>::from(curve::G2<F>::generator())))
                     .end_product())[0]);
    return as_value(value);
  }

  std::vector<Parsed> decode_vartime(Views encodings,
                                     curve::SubgroupCheck /*always*/) const override {
    std::vector<Parsed> out;
    for (const ByteView encoding : encodings) {
      Gt element{tower::Fq6<F>::one()};
      curve::PointFault fault = curve::decode_element(element.value, encoding);
      if (fault == curve::PointFault::none && !engine_().pairing.is_member_vartime(element))
        fault = curve::PointFault::not_in_subgroup;
      out.push_back({fault == curve::PointFault::none ? as_value(element) : sum({}), fault});
    }
    return out;
  }

  std::vector<Bytes> encode(Values values, curve::Form form) const override {
    std::vector<Bytes> out(values.size(), Bytes(size(form)));
    for (std::size_t i = 0; i < out.size(); ++i)
      curve::write_element(out[i], from_value<Gt>(values[i]).value);
    return out;
  }

  bool is_identity(const Value& a) const override {
    return from_value<Gt>(a).is_one().revealed().holds_vartime();
  }

  Value sum(Values values) const override {
    Gt product{tower::Fq6<F>::one()};
    for (const Value& value : values)
      product = engine_().pairing.multiply(product, from_value<Gt>(value));
    return as_value(product);
  }

  Value negate(const Value& a) const override { return as_value(from_value<Gt>(a).inverse()); }

  std::vector<Value> multiply(Values members, Values scalars) const override {
    auto exponents = from_values<curve::Scalar<Params>>(scalars);
    if (exponents.size() == 1) exponents.resize(members.size(), exponents[0]);
    return as_values(engine_().pairing.power(from_values<Gt>(members), exponents));
  }

  EngineSource<Params> engine_;
};

// It asks for no engine before the first operation, and has no destructor.
template <class Params, EngineSource<Params> Source>
const AnyCurve& any_curve_on() {
  static const ScalarsOn<Params> scalars;
  static const PointsOn<typename EngineOn<Params>::G1> g1(Source);
  static const PointsOn<typename EngineOn<Params>::G2> g2(Source);
  static const GtOn<Params> gt(Source);
  static const AnyCurve whole{
      Params::name, Params::security_bits, hash::function_for<Params>, scalars, g1, g2, gt};
  return whole;
}

}  // namespace pairgate::schemes
