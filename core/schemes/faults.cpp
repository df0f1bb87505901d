#include "schemes/faults.hpp"

#include "schemes/engine.hpp"

namespace pairgate::schemes {

Verdict point_verdict(Role role, const std::string& name, curve::PointFault fault, std::size_t size,
                      std::size_t compressed_size) {
  const auto refuse = [&](Reason for_key, Reason for_signature, const std::string& what) {
    return Verdict{false, role == Role::public_key ? for_key : for_signature, name + " " + what};
  };
  switch (fault) {
    case curve::PointFault::length:
      return refuse(Reason::public_key_length, Reason::signature_length,
                    "has " + std::to_string(size) + (size == 1 ? " byte" : " bytes") +
                        "; this suite needs " + std::to_string(compressed_size) + ", or " +
                        std::to_string(2 * compressed_size) + " uncompressed");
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

std::string_view swapped_groups_hint(bool signs_in_g1, std::size_t key_size,
                                     std::size_t signature_size) {
  const std::size_t g1_size = signs_in_g1 ? key_size : signature_size;
  const std::size_t g2_size = signs_in_g1 ? signature_size : key_size;
  const bool swapped =
      g2_size == 2 * g1_size && (g1_size == curve::Encoding<G1>::compressed_size ||
                                 g1_size == curve::Encoding<G1>::uncompressed_size);
  if (!swapped) return "";
  return signs_in_g1 ? ". The lengths fit a suite with signatures in G2, such as g2-pop"
                     : ". The lengths fit a suite with signatures in G1, such as g1-basic";
}

}  // namespace pairgate::schemes
