// Aggregate: draft-irtf-cfrg-bls-signature-05, §2.8, with a subgroup check on each signature.
// Combine: Knapp's thesis (2013), §1.3.3.
#include "bls/item.hpp"
#include "pairgate/bls.hpp"
#include "suites/faults.hpp"

namespace pairgate::bls {
namespace {

template <class Point>
Point checked_sum(const engines::AnyPoints<Point>& group, std::span<const Bytes> signatures) {
  constexpr std::size_t at_a_time = 1024;  // bounds the memory, and the work before a refusal
  Point total = group.identity();
  for (std::size_t first = 0; first < signatures.size(); first += at_a_time) {
    const auto part = signatures.subspan(first, std::min(at_a_time, signatures.size() - first));
    auto decoded = group.decode_vartime(std::vector<ByteView>(part.begin(), part.end()),
                                        curve::SubgroupCheck::now);
    std::vector<Point> points{total};
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (decoded[i].fault != curve::PointFault::none) {
        const Verdict verdict = suites::point_verdict(
            suites::Role::signature, "the signature at index " + std::to_string(first + i),
            decoded[i].fault, part[i].size(), group.size());
        throw InputError(verdict.reason, verdict.detail);
      }
      points.push_back(std::move(decoded[i].value));
    }
    total = group.sum(points);
  }
  return total;
}

}  // namespace

Bytes aggregate(Suite suite, std::span<const Bytes> signatures) {
  if (signatures.empty()) throw std::invalid_argument("there are no signatures to aggregate");
  const suites::SuiteInfo& info = suites::bls_info(suite);
  return info.with_groups([&](const auto& group, const auto& /*keys*/) {
    return group.encoding(checked_sum(group, signatures), info.form());
  });
}

MultiSignature combine(Suite suite, std::span<const MultiSignature> parts) {
  MultiSignature whole;
  std::vector<Bytes> signatures;
  for (const MultiSignature& part : parts) {
    if (part.messages.empty()) throw InputError(Reason::message_count, "a part has no message");
    whole.messages.insert(whole.messages.end(), part.messages.begin(), part.messages.end());
    signatures.push_back(part.signature);
  }
  if (has_repeat(whole.messages))
    throw InputError(Reason::duplicate_messages, "a message is in more than one place");
  whole.signature = aggregate(suite, signatures);
  return whole;
}

}  // namespace pairgate::bls
