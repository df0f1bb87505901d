// Every curve, on every kernel that it has here.
#pragma once

#include <gmpxx.h>

#include "bls/any_curve.hpp"
#include "support/seeded.hpp"

namespace pairgate::test {

// One for each kernel, with the portable one first.
using Kernels = std::vector<const schemes::AnyCurve*>;

// The library's nine are left out where they are not built.
const std::vector<Kernels>& all_curves();
// Empty if it is not built.
Kernels curve_named(std::string_view name);

mpz_class number_of(ByteView big_endian);
Bytes bytes_of_number(const mpz_class& number, std::size_t size);
schemes::Value scalar_of(const schemes::AnyCurve& curve, const mpz_class& number);
// Throws unless it is on the curve.
schemes::Value point_of(const schemes::AnyGroup& group, ByteView encoding);

}  // namespace pairgate::test
