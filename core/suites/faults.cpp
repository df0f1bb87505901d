#include "suites/faults.hpp"

#include <fmt/format.h>

namespace pairgate::suites {

Verdict point_verdict(Role role, const std::string& name, curve::PointFault fault, std::size_t size,
                      std::size_t compressed_size) {
  const auto refuse = [&](Reason for_key, Reason for_signature, const std::string& what) {
    return Verdict{false, role == Role::public_key ? for_key : for_signature, name + " " + what};
  };
  switch (fault) {
    case curve::PointFault::length:
      return refuse(
          Reason::public_key_length, Reason::signature_length,
          fmt::format("has {} {}; this suite needs {}, or {} uncompressed", size,
                      size == 1 ? "byte" : "bytes", compressed_size, 2 * compressed_size));
    case curve::PointFault::flags:
      return refuse(Reason::public_key_encoding, Reason::signature_encoding,
                    "has flag bits that do not fit its length or its content");
    case curve::PointFault::unreduced:
      return refuse(Reason::public_key_encoding, Reason::signature_encoding,
                    "has a coordinate that is not below the field's prime");
    case curve::PointFault::not_on_curve:
      return refuse(Reason::public_key_not_on_curve, Reason::signature_not_on_curve,
                    "is not a point on the curve");
    case curve::PointFault::not_in_subgroup:
      return refuse(Reason::public_key_not_in_subgroup, Reason::signature_not_in_subgroup,
                    "is on the curve, but not in the prime-order subgroup");
    case curve::PointFault::none:
      break;
  }
  throw std::logic_error("a point without a fault has no verdict of its own");
}

Verdict mismatch() {
  return {false, Reason::mismatch,
          "the signature does not match the public key, message and domain tag"};
}

std::string suite_hint(const SuiteInfo& suite, std::size_t key_size, std::size_t signature_size) {
  const auto fits = [&](const SuiteInfo& info) {
    const auto in_form = [&](curve::Form form) {
      return key_size == info.key_format().size(form) &&
             signature_size == info.signature_format().size(form);
    };
    return in_form(curve::Form::compressed) || in_form(curve::Form::uncompressed);
  };
  if (fits(suite)) return "";
  for (const Suite other : bls_suites()) {
    const SuiteInfo& info = suite_info(other);
    if (!fits(info) || info.variant != (info.signs_in_g1 ? Variant::basic : Variant::possession))
      continue;
    return fmt::format(". The lengths fit a suite with signatures in {}, such as {}",
                       info.signs_in_g1 ? "G1" : "G2", info.alias);
  }
  return "";
}

}  // namespace pairgate::suites
