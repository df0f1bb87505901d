// Every curve, on every kernel that it has here.
#pragma once

#include <gmpxx.h>

#include "engines/any_curve.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {

// One for each kernel, with the portable one first.
using Kernels = std::vector<const engines::AnyCurve*>;

// The library's nine are left out where they are not built.
const std::vector<Kernels>& all_curves();
// Empty if it is not built.
Kernels curve_named(std::string_view name);

mpz_class number_of(ByteView big_endian);
Bytes bytes_of_number(const mpz_class& number, std::size_t size);
engines::Scalar scalar_of(const engines::AnyCurve& curve, const mpz_class& number);
// Throws unless it is on the curve.
template <class Element>
Element point_of(const engines::AnyGroup<Element>& group, ByteView encoding) {
  auto parsed = group.decode_vartime({&encoding, 1}, curve::SubgroupCheck::by_caller);
  if (parsed[0].fault != curve::PointFault::none)
    throw std::invalid_argument("it is not on the curve");
  return std::move(parsed[0].value);
}

template <class Action>
void in_g1_or_g2(const engines::AnyCurve& curve, bool in_g1, Action action) {
  in_g1 ? action(curve.g1) : action(curve.g2);
}

}  // namespace pairgate::test
