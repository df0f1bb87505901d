#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "keys/stored_key.hpp"

namespace pairgate::keys {

// The keys in memory, by all that they are looked up by.
struct KeyIndex {
  using Entry = std::shared_ptr<const StoredKey>;

  std::map<std::string, Entry, std::less<>> by_name;
  // One key that holds or held each secret. The others have the same purpose, suite and dst.
  std::map<Bytes, std::string> holders;
  std::set<std::string> faulty;

  void put(const Entry& entry) {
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
};

}  // namespace pairgate::keys
