#include "bls/item.hpp"

#include <algorithm>

#include "hash/expand.hpp"
#include "rsa/rsa.hpp"

namespace pairgate::bls {
namespace {

using suites::Claim;
using suites::Scheme;
using suites::SuiteInfo;

Verdict refuse(Reason reason, std::string detail) { return {false, reason, std::move(detail)}; }

std::optional<Verdict> fault_in_form(const VerifyItem& item, const SuiteInfo& info) {
  if (!item.public_key.empty() && !item.public_keys.empty())
    return refuse(Reason::conflicting_fields, "give public_key or public_keys, not both");
  if (item.message && !item.messages.empty())
    return refuse(Reason::conflicting_fields, "give message or messages, not both");
  if (info.scheme == Scheme::scott)
    return refuse(Reason::unknown_suite, "the suite is for key agreement, and has no signatures");
  if (info.scheme != Scheme::bls && (!item.public_keys.empty() || !item.messages.empty())) {
    return refuse(Reason::conflicting_fields, "the suite " + std::string(info.alias) +
                                                  " has no aggregates or multi-signatures");
  }
  return std::nullopt;
}

// draft-irtf-cfrg-bls-signature-06, §3.3.3. No field can move the check to the tag of signatures.
std::variant<Claim, Verdict> read_proof(const VerifyItem& item, const Bytes& proof,
                                        const SuiteInfo& info) {
  if (item.message || !item.messages.empty() || !item.signature.empty() ||
      !item.public_keys.empty()) {
    return refuse(Reason::conflicting_fields,
                  "a proof of possession goes with one key, and with no message or signature");
  }
  if (info.variant != suites::Variant::possession) {
    return refuse(
        Reason::conflicting_fields,
        "proofs of possession belong to the pop suites, not to " + std::string(info.alias));
  }
  std::string tag = info.proof_tag();
  if (!item.dst.empty() && item.dst != tag)
    return refuse(Reason::conflicting_fields, "a proof's domain tag is always " + tag);
  if (item.public_key.empty()) return refuse(Reason::no_public_key, "there is no public key");
  static const Bytes no_message;
  return Claim{&info, std::move(tag), {&item.public_key, 1}, {&no_message, 1}, proof, true};
}

}  // namespace

bool has_repeat(std::span<const Bytes> messages) {
  if (messages.size() < 2) return false;
  std::vector<const Bytes*> sorted;
  sorted.reserve(messages.size());
  for (const Bytes& message : messages) sorted.push_back(&message);
  std::sort(sorted.begin(), sorted.end(), [](const Bytes* a, const Bytes* b) { return *a < *b; });
  const auto same = [](const Bytes* a, const Bytes* b) { return *a == *b; };
  return std::adjacent_find(sorted.begin(), sorted.end(), same) != sorted.end();
}

std::variant<Claim, Verdict> read_claim(const VerifyItem& item) {
  if (!item.key_name.empty()) {
    return refuse(Reason::unknown_key, "only a server has named keys; give public_key instead");
  }
  if (item.key_version != 0) {
    return refuse(Reason::conflicting_fields, "key_version goes with key_name");
  }
  const std::optional<Suite> suite = parse_suite(item.suite);
  if (!suite) {
    return refuse(Reason::unknown_suite,
                  item.suite.empty() ? "no suite is named"
                                     : "the suite is neither a known ciphersuite ID nor an alias");
  }
  const SuiteInfo& info = suites::suite_info(*suite);
  if (item.proof) return read_proof(item, *item.proof, info);
  // RSA has no batch check, so each item is verified as it is read.
  if (*suite == Suite::rsa) return rsa::verify(item);
  if (std::optional<Verdict> fault = fault_in_form(item, info)) return std::move(*fault);
  Claim claim{&info, hash::fitting_tag(item.dst, info.hash_function()), item.public_keys,
              item.messages, item.signature};
  if (!item.public_key.empty()) claim.keys = {&item.public_key, 1};
  if (item.message) claim.messages = {&*item.message, 1};

  if (claim.keys.empty()) return refuse(Reason::no_public_key, "there is no public key");
  if (claim.messages.empty()) return refuse(Reason::message_count, "there is no message");
  if (!item.public_key.empty()) {
    if (!has_repeat(claim.messages)) return claim;
    return refuse(Reason::duplicate_messages, "a multi-signature's messages must differ");
  }
  if (!item.message && claim.messages.size() != claim.keys.size()) {
    return refuse(Reason::message_count, "each public key needs one message, but the counts are " +
                                             std::to_string(claim.keys.size()) + " and " +
                                             std::to_string(claim.messages.size()));
  }
  if (info.variant == suites::Variant::basic &&
      (claim.messages.size() < claim.keys.size() || has_repeat(claim.messages))) {
    return refuse(
        Reason::duplicate_messages,
        "a basic suite needs an aggregate's messages to differ; for one message, use a pop "
        "or an aug suite");
  }
  return claim;
}

}  // namespace pairgate::bls
