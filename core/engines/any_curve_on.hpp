// AnyCurve, over one curve's engine.
#pragma once

#include <cstring>

#include "engines/any_curve.hpp"
#include "engines/engine.hpp"

namespace pairgate::engines {

// The Value that holds each of an engine's types. These are never called.
template <std::size_t N>
Scalar value_for(const kernels::Limbs<N>& scalar);
template <class G>
std::conditional_t<G::Field::degree == 1, G1Point, G2Point> value_for(const curve::Point<G>& point);
template <class F>
GtElement value_for(const pairing::Gt<F>& element);

template <class T>
using ValueFor = decltype(value_for(std::declval<T>()));

template <class T>
ValueFor<T> as_value(const T& item) {
  ValueFor<T> value{WipedVector<std::uint64_t>(sizeof item / sizeof(std::uint64_t))};
  std::memcpy(value.words.data(), &item, sizeof item);
  return value;
}

template <class T>
T from_value(const ValueFor<T>& value) {
  if (value.words.size() * sizeof(std::uint64_t) != sizeof(T))
    throw std::logic_error("a value is empty, or of another curve");
  T item;
  std::memcpy(&item, value.words.data(), sizeof item);
  return item;
}

template <class Items>
auto as_values(const Items& items) {
  std::vector<ValueFor<typename Items::value_type>> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(as_value(item));
  return values;
}

template <class T>
WipedVector<T> from_values(std::span<const ValueFor<T>> values) {
  WipedVector<T> items;
  items.reserve(values.size());
  for (const ValueFor<T>& value : values) items.push_back(from_value<T>(value));
  return items;
}

template <class Params>
class ScalarsOn final : public AnyScalars {
  struct Order {
    static constexpr kernels::Natural p = Params::r;
  };
  using Fr = field::Stored<Order>;
  using Number = curve::Scalar<Params>;
  static constexpr std::size_t limbs = std::tuple_size_v<Number>;

  static Fr load(const Scalar& a) {
    return Fr::from_integer(kernels::resized<Fr::Modulus::n>(from_value<Number>(a)));
  }
  static Scalar store(const Fr& a) { return as_value(kernels::resized<limbs>(a.to_integers()[0])); }

  std::size_t size() const override { return kernels::divide_up(Fr::Modulus::bits, 8); }

  Bytes order() const override {
    Bytes out(size());
    kernels::to_big_endian(out, Fr::Modulus::p);
    return out;
  }

  SecretBytes encode(const Scalar& a) const override {
    SecretBytes out(size());
    kernels::to_big_endian(out, from_value<Number>(a));
    return out;
  }

  Scalar reduce(ByteView number) const override {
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

  std::optional<Scalar> decode(ByteView encoding) const override {
    if (encoding.size() != size()) return std::nullopt;
    Wiped<Number> scalar;
    scalar.value = kernels::from_big_endian<limbs>(encoding);
    const kernels::Word fits =
        kernels::is_less_bit(scalar.value, Params::r.template limbs<limbs>());
    if (kernels::revealed(fits & ~kernels::is_zero_bit(scalar.value)) == 0) return std::nullopt;
    return as_value(scalar.value);
  }

  // A sum is the same with Montgomery's factor or without.
  Scalar sum(Scalars values) const override {
    Fr total = Fr::zero();
    for (const Scalar& a : values)
      total += Fr{kernels::resized<Fr::Modulus::n>(from_value<Number>(a))};
    return as_value(kernels::resized<limbs>(total.raw));
  }

  Scalar negate(const Scalar& a) const override { return store(-load(a)); }
  Scalar multiply(const Scalar& a, const Scalar& b) const override {
    return store(load(a) * load(b));
  }
  Scalar invert(const Scalar& a) const override { return store(inverse(load(a))); }
};

template <class Params>
using EngineSource = const EngineOn<Params>& (*)();

template <class G>
class PointsOn final : public AnyPoints<ValueFor<curve::Point<G>>> {
 public:
  explicit PointsOn(EngineSource<typename G::Params> source) : engine_(source) {}

 private:
  using Point = curve::Point<G>;
  using Element = ValueFor<Point>;
  using Elements = std::span<const Element>;
  using Field = typename G::Field;
  using Number = curve::Scalar<typename G::Params>;
  using Encoding = curve::Encoding<G>;

  const GroupEngine<G>& group() const { return engine_().template group<G>(); }

  const PointFormat& format() const override {
    static constexpr PointFormat points{Field::degree, Encoding::compressed_size, Encoding::flags};
    return points;
  }

  std::size_t size(curve::Form form) const override { return format().size(form); }

  Element generator() const override {
    static const Point point = Point::from(G::generator());
    return as_value(point);
  }

  std::vector<Parsed<Element>> decode_vartime(Views encodings,
                                              curve::SubgroupCheck subgroup) const override {
    std::vector<Parsed<Element>> out;
    out.reserve(encodings.size());
    for (const auto& [point, fault] : group().decode_vartime(encodings, subgroup))
      out.push_back({as_value(point), fault});
    return out;
  }

  std::vector<Bytes> encode(Elements values, curve::Form form) const override {
    return group().encode(from_values<Point>(values), form);
  }

  bool is_identity(const Element& a) const override {
    return from_value<Point>(a).is_identity().revealed().holds_vartime();
  }

  Element sum(Elements values) const override {
    return as_value(group().sum(from_values<Point>(values)));
  }
  Element negate(const Element& a) const override { return as_value(-from_value<Point>(a)); }

  std::vector<Element> multiply(Elements members, Scalars scalars) const override {
    return as_values(group().multiply(from_values<Point>(members), from_values<Number>(scalars)));
  }

  std::vector<Element> hash(std::span<const hash::Message> messages) const override {
    return as_values(group().clear_cofactor(group().hash_uncleared(messages)));
  }

  std::vector<Parsed<Element>> map_vartime(Views encodings) const override {
    std::vector<Parsed<Element>> out(encodings.size(),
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

  Element msm_vartime(Elements points, Scalars scalars) const override {
    return as_value(group().msm_vartime(from_values<Point>(points), from_values<Number>(scalars)));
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

  std::vector<GtElement> products(const Pairings& pairings) const override {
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

  GtElement generator() const override {
    static const Gt value = from_value<Gt>(
        products(Pairings()
                     .add(as_value(curve::Point<curve::G1<F>>::from(curve::G1<F>::generator())),
                          as_value(curve::Point<curve::G2<F>>::from(curve::G2<F>::generator())))
                     .end_product())[0]);
    return as_value(value);
  }

  std::vector<Parsed<GtElement>> decode_vartime(Views encodings,
                                                curve::SubgroupCheck /*always*/) const override {
    std::vector<Parsed<GtElement>> out;
    for (const ByteView encoding : encodings) {
      Gt element{tower::Fq6<F>::one()};
      curve::PointFault fault = curve::decode_element(element.value, encoding);
      if (fault == curve::PointFault::none && !engine_().pairing.is_member_vartime(element))
        fault = curve::PointFault::not_in_subgroup;
      out.push_back({fault == curve::PointFault::none ? as_value(element) : identity(), fault});
    }
    return out;
  }

  std::vector<Bytes> encode(Elements values, curve::Form form) const override {
    std::vector<Bytes> out(values.size(), Bytes(size(form)));
    for (std::size_t i = 0; i < out.size(); ++i)
      curve::write_element(out[i], from_value<Gt>(values[i]).value);
    return out;
  }

  bool is_identity(const GtElement& a) const override {
    return from_value<Gt>(a).is_one().revealed().holds_vartime();
  }

  GtElement sum(Elements values) const override {
    Gt product{tower::Fq6<F>::one()};
    for (const GtElement& value : values)
      product = engine_().pairing.multiply(product, from_value<Gt>(value));
    return as_value(product);
  }

  GtElement negate(const GtElement& a) const override {
    return as_value(from_value<Gt>(a).inverse());
  }

  std::vector<GtElement> multiply(Elements members, Scalars scalars) const override {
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

}  // namespace pairgate::engines
