// The calls of KeyRing that change a key.
#include <fmt/format.h>

#include "keys/key_ring.hpp"
#include "refusal/refusal.hpp"

namespace pairgate::keys {
namespace {

using Code = Refusal::Code;

Refusal name_taken(std::string_view name, const char* detail = "") {
  return {Code::already_exists, "KEY_EXISTS", about(name) + " exists already" + detail};
}

KeyPair read_secret(Suite suite, ByteView secret) {
  if (suite == Suite::rsa) throw Refusal::invalid_field("an rsa key is created, and not imported");
  try {
    return KeyPair::of(bls::SecretKey::from_bytes(suite, secret));
  } catch (const std::invalid_argument& error) {
    throw Refusal::invalid_field(std::string("secret: ") + error.what());
  }
}

}  // namespace

void KeyRing::require_current() const {
  if (!is_current_) {
    throw Refusal(Code::unavailable, "STORAGE_FAILED",
                  "the stored keys are not loaded, so nothing was changed: repeat it later");
  }
}

KeyRing::KeyPtr KeyRing::save(StoredKey key, Numbers changed, const Listing& listing) {
  const auto entry = std::make_shared<const StoredKey>(std::move(key));
  const std::string& name = entry->record().name;
  if (const auto saved = index_.last_saved.find(name); saved != index_.last_saved.end()) {
    for (auto n = saved->second; n < entry->key().versions.size(); ++n) changed.push_back(n + 1);
  }
  store_.put_key(entry->record(), changed, listing.appended);
  const std::lock_guard lock(reading_);
  index_.put(entry);
  index_.last_saved.erase(name);
  if (listing.list) index_.list = listing.list;
  return key_of(entry);
}

// The pair is made once the terms have passed, since an RSA key takes a while.
KeyRing::KeyPtr KeyRing::add_version(StoredKey key, const std::function<KeyPair()>& make_pair,
                                     std::string_view request_id, const Occasion& occasion) {
  const KeySpec& spec = key.key().spec;
  std::optional<TokenKey> planned;
  if (spec.purpose == KeyPurpose::token) {
    planned = plan_version(spec, *sound(index_.list), occasion);
  } else if (occasion.terms != TokenTerms()) {
    throw Refusal::invalid_field("only a token key has a window, a cap or a quota");
  }
  const KeyPair pair = make_pair();
  const std::uint32_t number = key.add_version(pair, request_id, occasion.seconds());
  if (!planned) return save(std::move(key), {number});

  if (!index_.find(list_key_name)) {
    StoredKey list_key = new_list_key(sealer_);
    const Listing empty{std::make_shared<token_list::KeyList>(list_key.version(1).public_key)};
    save(std::move(list_key), {1}, empty);
  }
  planned->key_version = number;
  return save(std::move(key), {number}, list_version(index_, *planned, pair));
}

KeyRing::KeyPtr KeyRing::add_random_version(const StoredKey& key, std::string_view request_id,
                                            const Occasion& occasion) {
  const auto generate = [&] { return KeyPair::generate(key.key().spec.suite); };
  return add_version(key, generate, request_id, occasion);
}

KeyRing::KeyPtr KeyRing::set_state(const Entry& entry, const Numbers& numbers, KeyState state) {
  if (numbers.empty()) return key_of(entry);
  StoredKey key = *entry;
  for (const std::uint32_t number : numbers) key.set_state(number, state);
  return save(std::move(key), numbers);
}

void KeyRing::refuse_other_use(const Bytes& print, const KeySpec& spec) {
  const auto holder = index_.holders.find(print);
  if (holder == index_.holders.end()) return;
  KeySpec held = index_.by_name.at(holder->second)->key().spec;
  held.name = spec.name;
  // The holder goes unnamed: the caller may have no grant to know of it. Under two names, each
  // token could be spent twice.
  if (held != spec || spec.purpose == KeyPurpose::token) {
    throw Refusal(Code::failed_precondition, "SECRET_IN_USE",
                  "this secret is, or was, held under another purpose, suite or dst, or by "
                  "another token key");
  }
}

KeyRing::KeyPtr KeyRing::create(const KeySpec& spec, std::string_view request_id,
                                const Occasion& occasion) {
  const KeySpec wanted = checked(spec);
  check_request_id(request_id);
  return change([&] {
    if (const Entry entry = find_entry(wanted.name)) {
      if (entry->key().spec != wanted || entry->made_by(request_id, 1) != 1) {
        throw name_taken(wanted.name);
      }
      return key_of(entry);
    }
    return add_random_version({wanted, sealer_}, request_id, occasion);
  });
}

KeyRing::KeyPtr KeyRing::import(const KeySpec& spec, ByteView secret, const Occasion& occasion) {
  const KeySpec wanted = checked(spec);
  return change([&] {
    KeyPair pair = read_secret(wanted.suite, secret);
    if (const Entry entry = find_entry(wanted.name)) {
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
    refuse_other_use(fingerprint(secret), wanted);
    return add_version({wanted, sealer_}, [&] { return pair; }, {}, occasion);
  });
}

KeyRing::Rotation KeyRing::rotate(std::string_view name, std::string_view request_id,
                                  const Occasion& occasion) {
  check_request_id(request_id);
  return change([&]() -> Rotation {
    const Entry entry = get(name);
    // A creation's id is another call's, whatever its text.
    if (const std::uint32_t made = entry->made_by(request_id, 2); made != 0) {
      return {key_of(entry), made};
    }
    const KeyPtr key = add_random_version(*entry, request_id, occasion);
    return {key, key->versions.back().number};
  });
}

KeyRing::KeyPtr KeyRing::disable(std::string_view name, std::uint32_t version) {
  return change([&] {
    const Entry entry = get(name);
    return set_state(entry, in_state(entry->versions(version), KeyState::enabled, KeyState::lost),
                     KeyState::disabled);
  });
}

KeyRing::KeyPtr KeyRing::enable(std::string_view name, std::uint32_t version) {
  return change([&] {
    const Entry entry = get(name);
    const std::span<const Version> named = entry->versions(version);
    if (in_state(named, KeyState::enabled, KeyState::lost, KeyState::disabled).empty())
      entry->refuse(named.back());
    return set_state(entry, in_state(named, KeyState::disabled), KeyState::enabled);
  });
}

KeyRing::KeyPtr KeyRing::destroy(std::string_view name, std::uint32_t version) {
  return change([&] {
    const Entry entry = get(name);
    const std::span<const Version> named = entry->versions(version);
    if (const Numbers enabled = in_state(named, KeyState::enabled, KeyState::lost);
        !enabled.empty()) {
      throw Refusal(
          Code::failed_precondition, "KEY_NOT_DISABLED",
          fmt::format("version {} of {} is enabled: disable it first", enabled[0], about(name)));
    }
    KeyPtr key = set_state(entry, in_state(named, KeyState::disabled, KeyState::corrupt),
                           KeyState::destroyed);
    // On a repeat too, since this may be the step that failed.
    store_.erase_traces();
    store_.erase_from_copies(get(name)->record_of(in_state(key->versions, KeyState::destroyed)));
    return key;
  });
}

void KeyRing::put_back(const ListRecords& missing) {
  store_.put_back(missing);
  load_all();
  save_token_keys();
}

std::size_t KeyRing::take_back(const ListRecords& copy) {
  return change([&] {
    const Listing whole = extend(*sound(index_.list), copy);
    const ListRecords& missing = whole.appended;
    check_names_are_free(index_, whole);
    if (!missing.entries.empty()) put_back(missing);
    return missing.entries.size();
  });
}

}  // namespace pairgate::keys
