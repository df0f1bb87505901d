#include "keys/key_index.hpp"

namespace pairgate::keys {

void KeyIndex::put(const Entry& entry) {
  const std::string& name = entry->record().name;
  by_name[name] = entry;
  faulty.erase(name);
  for (const Version& version : entry->key().versions) {
    if (version.state == KeyState::corrupt) faulty.insert(name);
    std::string& holder = holders[entry->record().versions[version.number - 1].fingerprint];
    // A record that passed its check is the better witness.
    if (holder.empty() || !version.public_key.empty()) holder = name;
  }
}

}  // namespace pairgate::keys
