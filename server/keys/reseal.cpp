#include "keys/reseal.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pairgate::keys {

std::vector<KeyRing::Fault> find_faults(const Contents& contents,
                                        const StoredKey::SealerPtr& sealer) {
  return with_stack_wiped([&] {
    std::vector<KeyRing::Fault> faults;
    for (const KeyRecord& record : contents.keys) {
      const StoredKey stored(record, sealer);
      for (const std::uint32_t number : in_state(stored.key().versions, KeyState::corrupt))
        faults.push_back({record.name, number});
    }
    return faults;
  });
}

Contents resealed(Contents contents, const StoredKey::SealerPtr& from, const Sealer& to) {
  contents.seal = to.seal();
  with_stack_wiped([&] {
    for (KeyRecord& record : contents.keys) {
      record = StoredKey(std::move(record), from).resealed(to);
    }
  });
  return contents;
}

std::size_t rewrap(KeyStore& store, const WrappingKey& old_key,
                   const std::function<WrappingKey()>& new_key) {
  Contents contents = store.load_keys();
  const auto old_sealer = std::make_shared<const Sealer>(old_key, contents.seal);
  if (const auto faults = find_faults(contents, old_sealer); !faults.empty()) {
    const auto& [name, version] = faults[0];
    throw std::invalid_argument(fmt::format(
        "version {} of {} is corrupt, and cannot be sealed again: restore a backup{}", version,
        is_key_name(name) || name == list_key_name ? about(name) : "a key with a damaged name",
        is_key_name(name) ? ", or destroy it first" : ""));
  }
  const WrappingKey key = new_key();
  if (key.is_same_as(old_key)) {
    throw std::invalid_argument("the keys are already sealed under what " + key.source() +
                                " holds");
  }
  const Sealer new_sealer(key);
  contents = resealed(std::move(contents), old_sealer, new_sealer);
  store.reseal(contents, *old_sealer, new_sealer);
  return std::count_if(contents.keys.begin(), contents.keys.end(),
                       [](const KeyRecord& record) { return record.name != list_key_name; });
}

}  // namespace pairgate::keys
