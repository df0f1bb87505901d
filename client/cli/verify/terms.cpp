#include "cli/verify/terms.hpp"

#include <algorithm>
#include <optional>

#include "base/text.hpp"
#include "suites/key_form.hpp"
#include "suites/suites.hpp"

namespace pairgate::cli {
namespace {

bool has_other_key(const VerifyItem& item, Suite suite, ByteView public_key) {
  const auto differs = [&](const Bytes& key) {
    return !std::ranges::equal(suites::standard_key(suite, key), public_key);
  };
  return (!item.public_key.empty() && differs(item.public_key)) ||
         std::ranges::any_of(item.public_keys, differs);
}

// Whether the tag would let another suite's signature pass as one of this suite. A tag that names
// the other group cannot, and drand's first chain with signatures in G1 uses one.
bool is_tag_of_sibling(std::string_view dst, Suite suite) {
  const std::optional<Suite> owner = parse_suite(dst);
  if (!owner || owner == suite || dst != suite_id(*owner)) return false;
  const suites::SuiteInfo& one = suites::suite_info(suite);
  const suites::SuiteInfo& other = suites::suite_info(*owner);
  return one.served == other.served && one.signs_in_g1 == other.signs_in_g1;
}

// Anyone may have a key's proof, so it must not pass for something that the key signed.
std::string conflict_in_proof(const VerifyTerms& terms, const VerifyItem& item) {
  if (!terms.dst.empty()) return "the row is a proof of possession, not a signature under --dst";
  if (terms.names_signer() && item.public_key.empty())
    return "the row is a proof of possession, which must state its own public_key";
  return "";
}

std::string conflict_in_tag(const VerifyTerms& terms, std::string_view dst) {
  if (!terms.dst.empty()) return dst == terms.dst ? "" : "the row's dst is not that of --dst";
  const std::optional<Suite> suite = parse_suite(terms.suite);
  if (!suite || dst == suite_id(*suite)) return "";
  if (dst.starts_with("BLS_POP_"))
    return "the row's dst is for proofs of possession; give the proof in the field \"proof\"";
  if (is_tag_of_sibling(dst, *suite)) return "the row's dst is that of another suite than --suite";
  if (!terms.public_key.empty()) return "the row has a dst of its own; to accept it, pass --dst";
  return "";
}

}  // namespace

std::string VerifyTerms::conflict_with(const VerifyItem& item) const {
  if (!key_name.empty() && !item.key_name.empty() && item.key_name != key_name)
    return "the row names the key " + excerpt(item.key_name) + ", which is not that of --key";
  if (!suite.empty() && !item.suite.empty() && item.suite != suite) {
    // An unknown suite has a reason of its own.
    const std::optional<Suite> ours = parse_suite(suite);
    const std::optional<Suite> theirs = parse_suite(item.suite);
    if (ours && theirs && ours != theirs)
      return "the row's suite is " + std::string(suite_alias(*theirs)) + ", not that of --suite";
  }
  if (!public_key.empty()) {
    const std::optional<Suite> ours = parse_suite(suite);
    if (!ours || has_other_key(item, *ours, public_key))
      return "the row has a public key that is not that of --public-key";
  }
  // A proof has a tag of its own, which verification holds it to.
  if (item.proof) return conflict_in_proof(*this, item);
  return item.dst.empty() ? "" : conflict_in_tag(*this, item.dst);
}

void VerifyTerms::complete(VerifyItem& item) const {
  if (item.suite.empty()) item.suite = suite;
  if (item.key_name.empty()) item.key_name = key_name;
  if (item.dst.empty()) item.dst = dst;
  if (item.public_key.empty() && item.public_keys.empty())
    item.public_key.assign(public_key.begin(), public_key.end());
  item.match_public_keys = !item.key_name.empty();
}

}  // namespace pairgate::cli
