#include "core/support/curves.hpp"

#include "core/support/engines.hpp"
#include "engines/any_curve_on.hpp"
#include "engines/served.hpp"
#ifdef PAIRGATE_LIBRARY_CURVES
#include "library/curves.hpp"
#endif

namespace pairgate::test {
namespace {

using engines::any_curve_on;

template <class Params, bool IsServed>
Kernels kernels_of() {
  Kernels all{&any_curve_on<Params, engines::portable_engine<Params>>()};
#ifdef PAIRGATE_PLAIN_ENGINES
  if constexpr (IsServed) all.push_back(&any_curve_on<Params, plain_lanes_engine<Params>>());
#endif
#ifdef PAIRGATE_X86_64
  const kernels::Kernel fastest = kernels::fastest_supported();
  if constexpr (kernels::Modulus<Params>::n <= 8) {
    if (fastest >= kernels::Kernel::adx)
      all.push_back(&any_curve_on<Params, engines::adx_engine<Params>>());
  }
  if constexpr (IsServed) {
    if (fastest >= kernels::Kernel::ifma)
      all.push_back(&any_curve_on<Params, engines::ifma_engine<Params>>());
  }
#endif
  return all;
}

}  // namespace

const std::vector<Kernels>& all_curves() {
#define PAIRGATE_SERVED(Params) kernels_of<Params, true>(),
#define PAIRGATE_OTHER(Params) kernels_of<Params, false>(),
  static const std::vector<Kernels> all{PAIRGATE_FOR_SERVED_CURVES(PAIRGATE_SERVED)
#ifdef PAIRGATE_LIBRARY_CURVES
                                            PAIRGATE_FOR_LIBRARY_CURVES(PAIRGATE_OTHER)
#endif
  };
  return all;
}

Kernels curve_named(std::string_view name) {
  for (const Kernels& each : all_curves()) {
    if (each[0]->name == name) return each;
  }
  return {};
}

mpz_class number_of(ByteView big_endian) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), big_endian.size(), 1, 1, 0, 0, big_endian.data());
  return number;
}

Bytes bytes_of_number(const mpz_class& number, std::size_t size) {
  Bytes out(size);
  mpz_export(&out.at(size - mpz_sizeinbase(number.get_mpz_t(), 256)), nullptr, 1, 1, 0, 0,
             number.get_mpz_t());
  return out;
}

engines::Scalar scalar_of(const engines::AnyCurve& curve, const mpz_class& number) {
  return curve.scalars.reduce(bytes_of_number(number, mpz_sizeinbase(number.get_mpz_t(), 256)));
}

}  // namespace pairgate::test
