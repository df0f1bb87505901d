// Values as the vector files write them.
#pragma once

#include "core/support/points.hpp"
#include "support/hex.hpp"
#include "support/vectors.hpp"

namespace pairgate::test {

using Json = nlohmann::json;
using StoredFp = field::Stored<bls12_381::Curve>;

inline Bytes bytes_at(const Json& value) { return from_hex(value.get<std::string>()); }

inline std::vector<Bytes> list_at(const Json& values) {
  std::vector<Bytes> list;
  for (const Json& value : values) list.push_back(bytes_at(value));
  return list;
}

// One hexadecimal number, or a list of them with the lowest coefficient first.
template <class T>
T element_at(const Json& value) {
  std::vector<const char*> numbers;
  for (const Json& number : value) numbers.push_back(number.get_ref<const std::string&>().c_str());
  return field::from_hex<T>(numbers);
}

template <class G>
curve::Point<G> point_at(const Json& value) {
  using Field = typename G::Field;
  return {element_at<Field>(value["x"]), element_at<Field>(value["y"]), Field::one()};
}

}  // namespace pairgate::test
