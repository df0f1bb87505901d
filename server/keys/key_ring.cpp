#include "keys/key_ring.hpp"

#include <mutex>
#include <utility>

#include "keys/listing.hpp"
#include "refusal/refusal.hpp"
#include "suites/suites.hpp"

namespace pairgate::keys {
namespace {

using Code = Refusal::Code;
using Entry = KeyIndex::Entry;
using Numbers = std::vector<std::uint32_t>;

KeyRing::KeyPtr key_of(const Entry& entry) {
  return entry ? KeyRing::KeyPtr(entry, &entry->key()) : nullptr;
}

std::string about(std::string_view name) { return "key \"" + std::string(name) + '"'; }

Refusal name_taken(std::string_view name, const char* detail = "") {
  return {Code::already_exists, "KEY_EXISTS", about(name) + " exists already" + detail};
}

Refusal list_corrupt() {
  return {Code::data_loss, "LIST_CORRUPT",
          "the list of token keys is corrupt: the operator must restore a backup"};
}

KeyPair read_secret(Suite suite, ByteView secret) {
  if (suite == Suite::rsa) throw Refusal::invalid_field("an rsa key is created, and not imported");
  try {
    return KeyPair::of(bls::SecretKey::from_bytes(suite, secret));
  } catch (const std::invalid_argument& error) {
    throw Refusal::invalid_field(std::string("secret: ") + error.what());
  }
}

template <class... States>
Numbers in_state(std::span<const Version> versions, States... states) {
  Numbers numbers;
  for (const Version& version : versions) {
    if (((version.state == states) || ...)) numbers.push_back(version.number);
  }
  return numbers;
}

}  // namespace

struct KeyRing::State {
  State(KeyStore& key_store, WrappingKey key) : store(key_store), wrapping_key(std::move(key)) {}

  KeyStore& store;
  const WrappingKey wrapping_key;  // a restore may bring another seal

  // Held through a change, the write included. Its holder may read `index` without `reading`.
  std::mutex changing;
  StoredKey::SealerPtr sealer;
  bool is_current = false;  // the last load succeeded

  std::mutex reading;
  KeyIndex index;
  bool is_loaded = false;

  Entry find(std::string_view name) {
    const std::lock_guard lock(reading);
    return name == list_key_name ? nullptr : index.find(name);
  }

  Entry get(std::string_view name) {
    if (Entry entry = find(name)) return entry;
    check_name(name);
    throw Refusal(Code::not_found, "KEY_NOT_FOUND", "there is no " + about(name));
  }

  Entry get_for(KeyPurpose wanted, std::string_view name, std::uint32_t number) {
    Entry entry = get(name);
    // The damage may be to the purpose or the suite.
    if (const Version& version = entry->version(number); version.state == KeyState::corrupt) {
      entry->refuse(version);
    }
    if (const KeyPurpose purpose = entry->key().spec.purpose; purpose != wanted) {
      throw Refusal(Code::failed_precondition, "WRONG_PURPOSE",
                    about(name) + " has the purpose \"" + std::string(purpose_name(purpose)) +
                        "\", and not \"" + std::string(purpose_name(wanted)) + '"');
    }
    return entry;
  }

  template <class Action>
  auto change(Action action) {
    const std::lock_guard lock(changing);
    if (!is_current) {
      throw Refusal(Code::unavailable, "STORAGE_FAILED",
                    "the stored keys are not loaded, so nothing was changed: repeat it later");
    }
    return with_stack_wiped(action);
  }

  KeyPtr save(StoredKey key, Numbers changed, const Listing& listing = {}) {
    const auto entry = std::make_shared<const StoredKey>(std::move(key));
    const std::string& name = entry->record().name;
    if (const auto saved = index.last_saved.find(name); saved != index.last_saved.end()) {
      for (auto n = saved->second; n < entry->key().versions.size(); ++n) changed.push_back(n + 1);
    }
    store.put_key(entry->record(), changed, listing.appended);
    const std::lock_guard lock(reading);
    index.put(entry);
    index.last_saved.erase(name);
    if (listing.list) index.list = listing.list;
    return key_of(entry);
  }

  // The pair is made once the terms have passed, since an RSA key takes a while.
  KeyPtr add_version(StoredKey key, const std::function<KeyPair()>& make_pair,
                     std::string_view request_id, const Occasion& occasion) {
    const KeySpec& spec = key.key().spec;
    std::optional<TokenKey> planned;
    if (spec.purpose == KeyPurpose::token) {
      planned = plan_version(spec, *sound(index.list), occasion);
    } else if (occasion.terms != TokenTerms()) {
      throw Refusal::invalid_field("only a token key has a window, a cap or a quota");
    }
    const KeyPair pair = make_pair();
    const std::uint32_t number = key.add_version(pair, request_id, occasion.seconds());
    if (!planned) return save(std::move(key), {number});

    if (!index.find(list_key_name)) {
      StoredKey list_key = new_list_key(sealer);
      const Listing empty{std::make_shared<token_list::KeyList>(list_key.version(1).public_key)};
      save(std::move(list_key), {1}, empty);
    }
    planned->key_version = number;
    return save(std::move(key), {number}, list_version(index, *planned, pair));
  }

  KeyPtr add_random_version(const StoredKey& key, std::string_view request_id,
                            const Occasion& occasion) {
    const auto generate = [&] { return KeyPair::generate(key.key().spec.suite); };
    return add_version(key, generate, request_id, occasion);
  }

  KeyPtr set_state(const Entry& entry, const Numbers& numbers, KeyState state) {
    if (numbers.empty()) return key_of(entry);
    StoredKey key = *entry;
    for (const std::uint32_t number : numbers) key.set_state(number, state);
    return save(std::move(key), numbers);
  }

  void refuse_other_use(const Bytes& print, const KeySpec& spec) {
    const auto holder = index.holders.find(print);
    if (holder == index.holders.end()) return;
    KeySpec held = index.by_name.at(holder->second)->key().spec;
    held.name = spec.name;
    // The holder goes unnamed: the caller may have no grant to know of it. Under two names, each
    // token could be spent twice.
    if (held != spec || spec.purpose == KeyPurpose::token) {
      throw Refusal(Code::failed_precondition, "SECRET_IN_USE",
                    "this secret is, or was, held under another purpose, suite or dst, or by "
                    "another token key");
    }
  }

  // For the holder of `changing`.
  void load() {
    is_current = false;
    Contents contents = store.load_keys();
    if (contents.seal != sealer->seal())
      sealer = std::make_shared<Sealer>(wrapping_key, contents.seal);
    KeyIndex loaded;
    with_stack_wiped([&] {
      for (KeyRecord& record : contents.keys)
        loaded.put(std::make_shared<const StoredKey>(std::move(record), sealer));
      load_list(loaded, contents.list, sealer);
    });
    const std::lock_guard lock(reading);
    std::swap(index, loaded);
    is_current = is_loaded = true;
  }

  // For the holder of `changing`. False if it takes a whole load, as lost versions do.
  bool load_changes() {
    if (!std::exchange(is_current, false) || !index.list || !index.last_saved.empty()) return false;
    std::optional<Contents> changed = store.load_changed_keys(index.list->size());
    if (!changed) return false;
    ListPtr list = index.list;
    try {
      if (!changed->list.entries.empty()) list = extend(*list, changed->list).list;
    } catch (const Refusal&) {
      return false;
    }
    std::vector<Entry> entries;
    with_stack_wiped([&] {
      for (KeyRecord& record : changed->keys)
        entries.push_back(std::make_shared<const StoredKey>(std::move(record), sealer));
    });
    const std::lock_guard lock(reading);
    for (const Entry& entry : entries) index.put(entry);
    index.list = list;
    return is_current = true;
  }
};

KeyRing::KeyRing(KeyStore& store, WrappingKey wrapping_key)
    : state_(std::make_unique<State>(store, std::move(wrapping_key))) {
  if (store.is_sealed()) {
    state_->sealer = std::make_shared<Sealer>(state_->wrapping_key, store.load_seal());
  } else {
    state_->sealer = std::make_shared<Sealer>(state_->wrapping_key);
    // Made now, so that every backup has it.
    const StoredKey list_key = with_stack_wiped([&] { return new_list_key(state_->sealer); });
    store.replace_keys({state_->sealer->seal(), {list_key.record()}});
  }
}

KeyRing::~KeyRing() = default;

void KeyRing::load() {
  const std::lock_guard changing(state_->changing);
  state_->load();
}

void KeyRing::refresh() {
  const std::lock_guard changing(state_->changing);
  if (!state_->load_changes()) state_->load();
}

bool KeyRing::is_loaded() const {
  const std::lock_guard lock(state_->reading);
  return state_->is_loaded;
}

std::size_t KeyRing::size() const {
  const std::lock_guard lock(state_->reading);
  return state_->index.by_name.size() - (state_->index.find(list_key_name) ? 1 : 0);
}

std::vector<KeyRing::Fault> KeyRing::faults() const {
  const std::lock_guard lock(state_->reading);
  std::vector<Fault> faults;
  for (const std::string& name : state_->index.faulty) {
    const Key& key = state_->index.by_name.at(name)->key();
    for (const std::uint32_t number : in_state(key.versions, KeyState::corrupt)) {
      faults.push_back({name, number});
    }
  }
  return faults;
}

KeyRing::KeyPtr KeyRing::find(std::string_view name) const { return key_of(state_->find(name)); }

std::vector<KeyRing::KeyPtr> KeyRing::list(std::string_view prefix, std::string_view after,
                                           std::size_t limit) const {
  const std::lock_guard lock(state_->reading);
  const auto& keys = state_->index.by_name;
  std::vector<KeyPtr> page;
  for (auto next = after < prefix ? keys.lower_bound(prefix) : keys.upper_bound(after);
       next != keys.end() && next->first.starts_with(prefix) && page.size() < limit; ++next) {
    if (is_key_name(next->first)) page.push_back(key_of(next->second));
  }
  return page;
}

KeyRing::ListPtr KeyRing::token_keys() const {
  const std::lock_guard lock(state_->reading);
  return state_->index.list;
}

KeyRing::KeyPtr KeyRing::create(const KeySpec& spec, std::string_view request_id,
                                const Occasion& occasion) {
  const KeySpec wanted = checked(spec);
  check_request_id(request_id);
  return state_->change([&] {
    if (const Entry entry = state_->find(wanted.name)) {
      if (entry->key().spec != wanted || entry->made_by(request_id, 1) != 1) {
        throw name_taken(wanted.name);
      }
      return key_of(entry);
    }
    return state_->add_random_version({wanted, state_->sealer}, request_id, occasion);
  });
}

KeyRing::KeyPtr KeyRing::import(const KeySpec& spec, ByteView secret, const Occasion& occasion) {
  const KeySpec wanted = checked(spec);
  return state_->change([&] {
    KeyPair pair = read_secret(wanted.suite, secret);
    if (const Entry entry = state_->find(wanted.name)) {
      const Version& first = entry->version(1);
      if (first.state == KeyState::corrupt) entry->refuse(first);
      if (entry->key().spec != wanted || first.public_key != pair.public_key) {
        throw name_taken(wanted.name, ", and is a different key");
      }
      // Success would say that the secret is stored.
      if (first.state == KeyState::lost) entry->refuse(first);
      if (first.state == KeyState::destroyed) {
        throw name_taken(wanted.name, ", and this secret was destroyed there: use another name");
      }
      return key_of(entry);
    }
    state_->refuse_other_use(fingerprint(secret), wanted);
    return state_->add_version({wanted, state_->sealer}, [&] { return pair; }, {}, occasion);
  });
}

KeyRing::Rotation KeyRing::rotate(std::string_view name, std::string_view request_id,
                                  const Occasion& occasion) {
  check_request_id(request_id);
  return state_->change([&]() -> Rotation {
    const Entry entry = state_->get(name);
    // A creation's id is another call's, whatever its text.
    if (const std::uint32_t made = entry->made_by(request_id, 2); made != 0) {
      return {key_of(entry), made};
    }
    const KeyPtr key = state_->add_random_version(*entry, request_id, occasion);
    return {key, key->versions.back().number};
  });
}

KeyRing::KeyPtr KeyRing::disable(std::string_view name, std::uint32_t version) {
  return state_->change([&] {
    const Entry entry = state_->get(name);
    return state_->set_state(entry,
                             in_state(entry->versions(version), KeyState::enabled, KeyState::lost),
                             KeyState::disabled);
  });
}

KeyRing::KeyPtr KeyRing::enable(std::string_view name, std::uint32_t version) {
  return state_->change([&] {
    const Entry entry = state_->get(name);
    const std::span<const Version> named = entry->versions(version);
    if (in_state(named, KeyState::enabled, KeyState::lost, KeyState::disabled).empty())
      entry->refuse(named.back());
    return state_->set_state(entry, in_state(named, KeyState::disabled), KeyState::enabled);
  });
}

KeyRing::KeyPtr KeyRing::destroy(std::string_view name, std::uint32_t version) {
  return state_->change([&] {
    const Entry entry = state_->get(name);
    const std::span<const Version> named = entry->versions(version);
    if (const Numbers enabled = in_state(named, KeyState::enabled, KeyState::lost);
        !enabled.empty()) {
      throw Refusal(Code::failed_precondition, "KEY_NOT_DISABLED",
                    "version " + std::to_string(enabled[0]) + " of " + about(name) +
                        " is enabled: disable it first");
    }
    KeyPtr key = state_->set_state(entry, in_state(named, KeyState::disabled, KeyState::corrupt),
                                   KeyState::destroyed);
    // On a repeat too, since this may be the step that failed.
    state_->store.erase_traces();
    return key;
  });
}

std::size_t KeyRing::take_back(const ListRecords& copy) {
  return state_->change([&] {
    const Listing whole = extend(*sound(state_->index.list), copy);
    const ListRecords& missing = whole.appended;
    check_names_are_free(state_->index, whole);
    if (missing.entries.empty()) return std::size_t{0};
    state_->store.put_back(missing);
    state_->load();
    return missing.entries.size();
  });
}

KeyRing::KeyPtr KeyRing::usable(std::string_view name, std::uint32_t version,
                                KeyPurpose purpose) const {
  const Entry entry = state_->get_for(purpose, name, version);
  if (entry->version(version).state != KeyState::enabled) entry->refuse(entry->version(version));
  return key_of(entry);
}

void KeyRing::use(std::string_view name, std::uint32_t version, KeyPurpose purpose,
                  const std::function<void(ByteView)>& action) const {
  const Entry entry = state_->get_for(purpose, name, version);
  entry->use(entry->version(version), action);
}

KeyRing::Signatures KeyRing::sign(std::string_view name, std::uint32_t version,
                                  std::span<const ByteView> messages) const {
  const Entry entry = state_->get_for(KeyPurpose::sign, name, version);
  const Version& signer = entry->version(version);
  return {entry->sign(signer, messages, entry->key().spec.dst), signer.number};
}

KeyRing::Possession KeyRing::prove_possession(std::string_view name, std::uint32_t version) const {
  const Entry entry = state_->get_for(KeyPurpose::sign, name, version);
  const Version& signer = entry->version(version);
  const suites::SuiteInfo& suite = suites::suite_info(entry->key().spec.suite);
  if (suite.variant != suites::Variant::possession) {
    throw Refusal(Code::failed_precondition, "WRONG_SUITE",
                  about(name) + " is in the suite " + std::string(suite.alias) +
                      ", and only the pop suites have proofs of possession");
  }
  const ByteView message = signer.public_key;
  return {entry->sign(signer, {&message, 1}, suite.proof_tag())[0], signer.public_key,
          signer.number};
}

// A BLS signature is deterministic, and no caller can get one from the list's key under this tag.
SecretBytes KeyRing::secret_for(std::string_view label) const {
  const Entry signer = [&] {
    const std::lock_guard lock(state_->reading);
    return state_->index.find(list_key_name);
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
