// Aggregate: draft-irtf-cfrg-bls-signature-05, §2.8, with a subgroup check on each signature.
#include "pairgate/bls.hpp"
#include "schemes/faults.hpp"
#include "schemes/sides.hpp"

namespace pairgate::bls {
namespace {

template <class S>
Bytes aggregate_in(std::span<const Bytes> signatures) {
  constexpr std::size_t at_a_time = 1024;  // bounds the memory, and the work before a refusal
  const auto& group = schemes::engine().group<S>();
  auto total = curve::Point<S>::identity();
  for (std::size_t first = 0; first < signatures.size(); first += at_a_time) {
    const auto part = signatures.subspan(first, std::min(at_a_time, signatures.size() - first));
    const auto decoded = group.decode_vartime(std::vector<ByteView>(part.begin(), part.end()));
    std::vector points{total};
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (decoded[i].fault != curve::PointFault::none) {
        const Verdict verdict = schemes::point_verdict(
            schemes::Role::signature, "the signature at index " + std::to_string(first + i),
            decoded[i].fault, part[i].size(), curve::Encoding<S>::compressed_size);
        throw InputError(verdict.reason, verdict.detail);
      }
      points.push_back(decoded[i].point);
    }
    total = group.sum(points);
  }
  return group.encode({&total, 1}, curve::Form::compressed)[0];
}

}  // namespace

Bytes aggregate(Suite suite, std::span<const Bytes> signatures) {
  if (signatures.empty()) throw std::invalid_argument("there are no signatures to aggregate");
  return schemes::with_sides(suite, [&]<class Sides>(Sides) {
    return aggregate_in<typename Sides::SignatureGroup>(signatures);
  });
}

}  // namespace pairgate::bls
