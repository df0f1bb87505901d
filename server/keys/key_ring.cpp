#include "keys/key_ring.hpp"

#include <mutex>

#include "keys/key_index.hpp"
#include "refusal/refusal.hpp"
#include "schemes/suites.hpp"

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

bls::SecretKey read_secret(Suite suite, ByteView secret) {
  try {
    return bls::SecretKey::from_bytes(suite, secret);
  } catch (const std::invalid_argument& error) {
    throw Refusal::invalid_field(std::string("secret: ") + error.what());
  }
}

Numbers in_state(std::span<const Version> versions, KeyState state, KeyState or_state) {
  Numbers numbers;
  for (const Version& version : versions) {
    if (version.state == state || version.state == or_state) numbers.push_back(version.number);
  }
  return numbers;
}

Numbers in_state(std::span<const Version> versions, KeyState state) {
  return in_state(versions, state, state);
}

}  // namespace

struct KeyRing::State {
  State(KeyStore& key_store, WrappingKey key) : store(key_store), wrapping_key(std::move(key)) {}

  KeyStore& store;
  const WrappingKey wrapping_key;  // a restore may bring another seal

  // Held through a change, the write included. Its holder may read `index` without `reading`.
  std::mutex changing;
  StoredKey::SealerPtr sealer;
  bool is_loaded = false;

  std::mutex reading;
  KeyIndex index;

  Entry find(std::string_view name) {
    const std::lock_guard lock(reading);
    const auto found = index.by_name.find(name);
    return found == index.by_name.end() ? nullptr : found->second;
  }

  Entry get(std::string_view name) {
    if (Entry entry = find(name)) return entry;
    check_name(name);
    throw Refusal(Code::not_found, "KEY_NOT_FOUND", "there is no " + about(name));
  }

  Entry get_for_signing(std::string_view name, std::uint32_t number) {
    Entry entry = get(name);
    // The damage may be to the purpose or the suite.
    if (const Version& version = entry->version(number); version.state == KeyState::corrupt) {
      entry->refuse(version);
    }
    if (const KeyPurpose purpose = entry->key().spec.purpose; purpose != KeyPurpose::sign) {
      throw Refusal(Code::failed_precondition, "WRONG_PURPOSE",
                    about(name) + " has the purpose \"" + std::string(purpose_name(purpose)) +
                        "\", and does not sign");
    }
    return entry;
  }

  template <class Action>
  auto change(Action action) {
    const std::lock_guard lock(changing);
    if (!is_loaded) {
      throw Refusal(Code::unavailable, "STORAGE_FAILED",
                    "the stored keys are not loaded, so nothing was changed: repeat it later");
    }
    return kernels::with_stack_wiped(action);
  }

  KeyPtr save(StoredKey key, const Numbers& changed) {
    const auto entry = std::make_shared<const StoredKey>(std::move(key));
    store.put_key(entry->record(), changed);
    const std::lock_guard lock(reading);
    index.put(entry);
    return key_of(entry);
  }

  KeyPtr add_version(StoredKey key, const bls::SecretKey& secret, std::string_view request_id) {
    const std::uint32_t number = key.add_version(secret, request_id);
    return save(std::move(key), {number});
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
    // The holder goes unnamed: the caller may have no grant to know of it.
    if (held != spec) {
      throw Refusal(Code::failed_precondition, "SECRET_IN_USE",
                    "this secret is, or was, held under another purpose, suite or dst");
    }
  }
};

KeyRing::KeyRing(KeyStore& store, WrappingKey wrapping_key)
    : state_(std::make_unique<State>(store, std::move(wrapping_key))) {
  if (store.is_sealed()) {
    state_->sealer = std::make_shared<Sealer>(state_->wrapping_key, store.load_seal());
  } else {
    state_->sealer = std::make_shared<Sealer>(state_->wrapping_key);
    store.replace_keys({state_->sealer->seal(), {}});
  }
}

KeyRing::~KeyRing() = default;

void KeyRing::load() {
  State& state = *state_;
  const std::lock_guard changing(state.changing);
  state.is_loaded = false;
  Contents contents = state.store.load_keys();
  if (contents.seal != state.sealer->seal()) {
    state.sealer = std::make_shared<Sealer>(state.wrapping_key, contents.seal);
  }
  KeyIndex index;
  kernels::with_stack_wiped([&] {
    for (KeyRecord& record : contents.keys) {
      index.put(std::make_shared<const StoredKey>(std::move(record), state.sealer));
    }
  });
  const std::lock_guard reading(state.reading);
  std::swap(state.index, index);
  state.is_loaded = true;
}

std::size_t KeyRing::size() const {
  const std::lock_guard lock(state_->reading);
  return state_->index.by_name.size();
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

KeyRing::KeyPtr KeyRing::create(const KeySpec& spec, std::string_view request_id) {
  const KeySpec wanted = checked(spec);
  check_request_id(request_id);
  return state_->change([&] {
    if (const Entry entry = state_->find(wanted.name)) {
      if (entry->key().spec != wanted || entry->made_by(request_id, 1) != 1) {
        throw name_taken(wanted.name);
      }
      return key_of(entry);
    }
    return state_->add_version({wanted, state_->sealer}, bls::SecretKey::generate(wanted.suite),
                               request_id);
  });
}

KeyRing::KeyPtr KeyRing::import(const KeySpec& spec, ByteView secret) {
  const KeySpec wanted = checked(spec);
  return state_->change([&] {
    const bls::SecretKey secret_key = read_secret(wanted.suite, secret);
    if (const Entry entry = state_->find(wanted.name)) {
      const Version& first = entry->version(1);
      if (first.state == KeyState::corrupt) entry->refuse(first);
      if (entry->key().spec != wanted || first.public_key != secret_key.public_key()) {
        throw name_taken(wanted.name, ", and is a different key");
      }
      // Success would say that the secret is stored.
      if (first.state == KeyState::destroyed) {
        throw name_taken(wanted.name, ", and this secret was destroyed there: use another name");
      }
      return key_of(entry);
    }
    state_->refuse_other_use(fingerprint(secret), wanted);
    return state_->add_version({wanted, state_->sealer}, secret_key, {});
  });
}

KeyRing::Rotation KeyRing::rotate(std::string_view name, std::string_view request_id) {
  check_request_id(request_id);
  return state_->change([&]() -> Rotation {
    const Entry entry = state_->get(name);
    // A creation's id is another call's, whatever its text.
    if (const std::uint32_t made = entry->made_by(request_id, 2); made != 0) {
      return {key_of(entry), made};
    }
    const KeyPtr key =
        state_->add_version(*entry, bls::SecretKey::generate(entry->key().spec.suite), request_id);
    return {key, key->versions.back().number};
  });
}

KeyRing::KeyPtr KeyRing::disable(std::string_view name, std::uint32_t version) {
  return state_->change([&] {
    const Entry entry = state_->get(name);
    return state_->set_state(entry, in_state(entry->versions(version), KeyState::enabled),
                             KeyState::disabled);
  });
}

KeyRing::KeyPtr KeyRing::enable(std::string_view name, std::uint32_t version) {
  return state_->change([&] {
    const Entry entry = state_->get(name);
    const std::span<const Version> named = entry->versions(version);
    if (in_state(named, KeyState::enabled, KeyState::disabled).empty()) entry->refuse(named.back());
    return state_->set_state(entry, in_state(named, KeyState::disabled), KeyState::enabled);
  });
}

KeyRing::KeyPtr KeyRing::destroy(std::string_view name, std::uint32_t version) {
  return state_->change([&] {
    const Entry entry = state_->get(name);
    const std::span<const Version> named = entry->versions(version);
    if (const Numbers enabled = in_state(named, KeyState::enabled); !enabled.empty()) {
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

KeyRing::Signatures KeyRing::sign(std::string_view name, std::uint32_t version,
                                  std::span<const ByteView> messages) const {
  const Entry entry = state_->get_for_signing(name, version);
  const Version& signer = entry->version(version);
  return {entry->sign(signer, messages, entry->key().spec.dst), signer.number};
}

KeyRing::Possession KeyRing::prove_possession(std::string_view name, std::uint32_t version) const {
  const Entry entry = state_->get_for_signing(name, version);
  const Version& signer = entry->version(version);
  const schemes::SuiteInfo& suite = schemes::suite_info(entry->key().spec.suite);
  if (suite.variant != schemes::Variant::possession) {
    throw Refusal(Code::failed_precondition, "WRONG_SUITE",
                  about(name) + " is in the suite " + std::string(suite.alias) +
                      ", and only the pop suites have proofs of possession");
  }
  const ByteView message = signer.public_key;
  return {entry->sign(signer, {&message, 1}, suite.proof_tag)[0], signer.public_key, signer.number};
}

}  // namespace pairgate::keys
