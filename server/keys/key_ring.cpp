// Loading the keys, finding them and using them. ring_*.cpp have the rest of KeyRing.
#include "keys/key_ring.hpp"

#include <fmt/format.h>

#include <utility>

#include "refusal/refusal.hpp"
#include "suites/suites.hpp"

namespace pairgate::keys {
namespace {

using Code = Refusal::Code;

Refusal list_corrupt() {
  return {Code::data_loss, "LIST_CORRUPT",
          "the list of token keys is corrupt: the operator must restore a backup"};
}

}  // namespace

KeyRing::Entry KeyRing::find_entry(std::string_view name) const {
  const std::lock_guard lock(reading_);
  return name == list_key_name ? nullptr : index_.find(name);
}

KeyRing::Entry KeyRing::get(std::string_view name) const {
  if (Entry entry = find_entry(name)) return entry;
  check_name(name);
  throw Refusal(Code::not_found, "KEY_NOT_FOUND", "there is no " + about(name));
}

KeyRing::Entry KeyRing::get_for(KeyPurpose wanted, std::string_view name,
                                std::uint32_t number) const {
  Entry entry = get(name);
  // The damage may be to the purpose or the suite.
  if (const Version& version = entry->version(number); version.state == KeyState::corrupt) {
    entry->refuse(version);
  }
  if (const KeyPurpose purpose = entry->key().spec.purpose; purpose != wanted) {
    throw Refusal(Code::failed_precondition, "WRONG_PURPOSE",
                  fmt::format(R"({} has the purpose "{}", and not "{}")", about(name),
                              purpose_name(purpose), purpose_name(wanted)));
  }
  return entry;
}

void KeyRing::load_all() {
  is_current_ = has_saved_seeds_ = false;
  Contents contents = store_.load_keys();
  sealer_ = sealers_->open(contents.seal);
  KeyIndex loaded;
  with_stack_wiped([&] {
    for (KeyRecord& record : contents.keys)
      loaded.put(std::make_shared<const StoredKey>(std::move(record), sealer_));
    load_list(loaded, contents.list, sealer_);
  });
  const std::lock_guard lock(reading_);
  std::swap(index_, loaded);
  is_current_ = is_loaded_ = true;
}

bool KeyRing::load_changes() {
  if (!std::exchange(is_current_, false) || !index_.list || !index_.last_saved.empty())
    return false;
  std::optional<Contents> changed = store_.load_changed_keys(index_.list->size());
  if (!changed) return false;
  ListPtr list = index_.list;
  try {
    if (!changed->list.entries.empty()) list = extend(*list, changed->list).list;
  } catch (const Refusal&) {
    return false;
  }
  std::vector<Entry> entries;
  with_stack_wiped([&] {
    for (KeyRecord& record : changed->keys)
      entries.push_back(std::make_shared<const StoredKey>(std::move(record), sealer_));
  });
  const std::lock_guard lock(reading_);
  for (const Entry& entry : entries) index_.put(entry);
  index_.list = list;
  return is_current_ = true;
}

KeyRing::KeyRing(KeyStore& store, WrappingKey wrapping_key)
    : store_(store), sealers_(std::make_shared<Sealers>(std::move(wrapping_key))) {
  if (store_.is_sealed()) {
    sealer_ = sealers_->open(store_.load_seal());
  } else {
    sealer_ = sealers_->make_new();
    // Made now, so that every backup has it.
    const StoredKey list_key = with_stack_wiped([&] { return new_list_key(sealer_); });
    store_.replace_keys({sealer_->seal(), {list_key.record()}});
  }
  store_.unlock(sealers_);
}

void KeyRing::load() {
  const std::lock_guard lock(changing_);
  load_all();
}

void KeyRing::refresh() {
  const std::lock_guard lock(changing_);
  if (!load_changes()) load_all();
}

bool KeyRing::is_loaded() const {
  const std::lock_guard lock(reading_);
  return is_loaded_;
}

std::size_t KeyRing::size() const {
  const std::lock_guard lock(reading_);
  return index_.by_name.size() - (index_.find(list_key_name) ? 1 : 0);
}

std::vector<KeyRing::Fault> KeyRing::faults() const {
  const std::lock_guard lock(reading_);
  std::vector<Fault> faults;
  for (const std::string& name : index_.faulty) {
    const Key& key = index_.by_name.at(name)->key();
    for (const std::uint32_t number : in_state(key.versions, KeyState::corrupt)) {
      faults.push_back({name, number});
    }
  }
  return faults;
}

KeyRing::KeyPtr KeyRing::find(std::string_view name) const { return key_of(find_entry(name)); }

std::vector<KeyRing::KeyPtr> KeyRing::list(std::string_view prefix, std::string_view after,
                                           std::size_t limit) const {
  const std::lock_guard lock(reading_);
  const auto& keys = index_.by_name;
  std::vector<KeyPtr> page;
  for (auto next = after < prefix ? keys.lower_bound(prefix) : keys.upper_bound(after);
       next != keys.end() && next->first.starts_with(prefix) && page.size() < limit; ++next) {
    if (is_key_name(next->first)) page.push_back(key_of(next->second));
  }
  return page;
}

KeyRing::ListPtr KeyRing::token_keys() const {
  const std::lock_guard lock(reading_);
  return index_.list;
}

KeyRing::KeyPtr KeyRing::usable(std::string_view name, std::uint32_t version,
                                KeyPurpose purpose) const {
  const Entry entry = get_for(purpose, name, version);
  if (entry->version(version).state != KeyState::enabled) entry->refuse(entry->version(version));
  return key_of(entry);
}

void KeyRing::use(std::string_view name, std::uint32_t version, KeyPurpose purpose,
                  const std::function<void(ByteView)>& action) const {
  const Entry entry = get_for(purpose, name, version);
  entry->use(entry->version(version), action);
}

KeyRing::Signatures KeyRing::sign(std::string_view name, std::uint32_t version,
                                  std::span<const ByteView> messages) const {
  const Entry entry = get_for(KeyPurpose::sign, name, version);
  const Version& signer = entry->version(version);
  return {entry->sign(signer, messages, entry->key().spec.dst), signer.number};
}

KeyRing::Possession KeyRing::prove_possession(std::string_view name, std::uint32_t version) const {
  const Entry entry = get_for(KeyPurpose::sign, name, version);
  const Version& signer = entry->version(version);
  const suites::SuiteInfo& suite = suites::suite_info(entry->key().spec.suite);
  if (suite.variant != suites::Variant::possession) {
    throw Refusal(
        Code::failed_precondition, "WRONG_SUITE",
        fmt::format("{} is in the suite {}, and only the pop suites have proofs of possession",
                    about(name), suite.alias));
  }
  const ByteView message = signer.public_key;
  return {entry->sign(signer, {&message, 1}, suite.proof_tag())[0], signer.public_key,
          signer.number, suite.suite};
}

// A BLS signature is deterministic, and no caller can get one from the list's key under this tag.
SecretBytes KeyRing::secret_for(std::string_view label) const {
  const Entry signer = [&] {
    const std::lock_guard lock(reading_);
    return index_.find(list_key_name);
  }();
  if (!signer || signer->version(1).state != KeyState::enabled) throw list_corrupt();
  const ByteView message = view_of(label);
  std::vector<Bytes> made = signer->sign(signer->version(1), {&message, 1}, "PAIRGATE-SECRET-V1");
  SecretBytes secret(made[0].begin(), made[0].end());
  wipe(made[0].data(), made[0].size());
  return secret;
}

KeyRing::ListPtr sound(KeyRing::ListPtr list) {
  if (list) return list;
  throw list_corrupt();
}

}  // namespace pairgate::keys
