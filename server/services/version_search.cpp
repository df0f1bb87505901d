#include "services/version_search.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "refusal/refusal.hpp"
#include "services/limits.hpp"
#include "suites/key_form.hpp"

namespace pairgate::services {
namespace {

bool has_public_keys(const v1::VerifyItem& item) {
  return !item.public_key().empty() || !item.public_keys().empty();
}

bool verifies(const keys::Version& version) {
  return version.state == KeyState::enabled || version.state == KeyState::lost;
}

// A proof has a tag of its own, whatever the key's.
void take_terms(VerifyItem& item, const keys::KeySpec& spec) {
  item.suite = suite_alias(spec.suite);
  if (!item.proof) item.dst = spec.dst;
}

std::optional<Verdict> fault_in(const v1::VerifyItem& item, const keys::Key* key) {
  if (has_public_keys(item) && !item.match_public_keys())
    return Verdict{false, Reason::conflicting_fields, "give key_name or public keys, not both"};
  if (key == nullptr) return Verdict{false, Reason::unknown_key, "there is no key of this name"};
  if (item.key_version() > key->versions.size()) {
    return Verdict{false, Reason::unknown_key,
                   "the key's newest version is " + std::to_string(key->versions.size())};
  }
  return std::nullopt;
}

std::optional<Verdict> conflict_in(const v1::VerifyItem& item, const keys::KeySpec& spec) {
  if (!item.suite().empty() && parse_suite(item.suite()) != spec.suite) {
    return Verdict{false, Reason::conflicting_fields,
                   "the key's suite is " + std::string(suite_alias(spec.suite))};
  }
  // One blind signature can cover any number of messages.
  if (!item.messages().empty() && spec.purpose != KeyPurpose::sign)
    return Verdict{false, Reason::conflicting_fields, "only a sign key has multi-signatures"};
  if (!item.has_proof() && !item.dst().empty() &&
      item.dst() != (spec.dst.empty() ? suite_id(spec.suite) : spec.dst))
    return Verdict{false, Reason::conflicting_fields, "dst is not the key's domain tag"};
  return std::nullopt;
}

}  // namespace

VersionSearch::VersionSearch(const v1::VerifyItem& item, const keys::Key* key)
    : key_(key), refusal_(fault_in(item, key)), brings_keys_(has_public_keys(item)) {
  if (refusal_) return;
  if (keys::has_sound_spec(*key)) refusal_ = conflict_in(item, key->spec);
  unseen_ = key->versions.size();
  if (item.key_version() != 0) lowest_ = unseen_ = item.key_version();
}

std::size_t VersionSearch::most_passes() const {
  if (refusal_) return 0;
  if (brings_keys_) return 1;
  std::size_t count = 0;
  for (std::size_t number = unseen_; number >= lowest_ && count < max_versions_tried; --number)
    count += verifies(key_->versions[number - 1]) ? 1 : 0;
  return count;
}

std::optional<Verdict> VersionSearch::advance(VerifyItem& item) {
  if (refusal_) return refusal_;
  if (brings_keys_) return tried_ == 0 ? match_keys(item) : last_word();
  while (unseen_ >= lowest_) {
    const keys::Version& version = key_->versions[--unseen_];
    if (version.state == KeyState::corrupt) passed_corrupt_ = true;
    if (!verifies(version)) continue;
    if (++tried_ > max_versions_tried) break;
    version_ = version.number;
    item.public_key = version.public_key;
    take_terms(item, key_->spec);
    return std::nullopt;
  }
  return last_word();
}

std::optional<Verdict> VersionSearch::match_keys(VerifyItem& item) {
  const auto versions = std::span(key_->versions).first(unseen_).subspan(lowest_ - 1);
  const auto is_corrupt = [](const keys::Version& each) { return each.state == KeyState::corrupt; };
  const auto given =
      item.public_keys.empty() ? std::span(&item.public_key, 1) : std::span(item.public_keys);
  // A key has few versions, so a long list that matches is nearly all repeats.
  std::set<std::string_view> seen;
  for (const Bytes& each : given) {
    if (!seen.emplace(reinterpret_cast<const char*>(each.data()), each.size()).second) continue;
    const Bytes key = suites::standard_key(key_->spec.suite, each);
    const auto found = std::ranges::find_if(versions, [&](const keys::Version& version) {
      return !is_corrupt(version) && version.public_key == key;
    });
    if (found == versions.end()) {
      passed_corrupt_ = std::ranges::any_of(versions, is_corrupt);
      if (passed_corrupt_) return last_word();
      return Verdict{false, Reason::conflicting_fields,
                     "a public key is not that of the named key, or of its named version"};
    }
    if (!verifies(*found)) return last_word();
    version_ = std::max(version_, found->number);
  }
  tried_ = 1;
  take_terms(item, key_->spec);
  return std::nullopt;
}

Verdict VersionSearch::last_word() const {
  if (passed_corrupt_) {
    throw Refusal(
        Refusal::Code::data_loss, "KEY_CORRUPT",
        "the key \"" + key_->spec.name + "\" has a corrupt version, so nothing was judged");
  }
  if (tried_ > max_versions_tried) {
    return Verdict{false, Reason::too_large,
                   "the key's newest " + std::to_string(max_versions_tried) +
                       " enabled versions do not match; give key_version to try an older one"};
  }
  if (tried_ == 0)
    return {false, Reason::key_disabled, "the key or version is disabled or destroyed"};
  return {false, Reason::mismatch,
          "the signature does not match the message under the key's enabled versions, or the one "
          "that is named"};
}

}  // namespace pairgate::services
