#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "keys/stored_key.hpp"
#include "token_list/key_list.hpp"

namespace pairgate::keys {

// The keys in memory, by all that they are looked up by.
struct KeyIndex {
  using Entry = std::shared_ptr<const StoredKey>;

  std::map<std::string, Entry, std::less<>> by_name;
  // One key that holds or held each secret. The others have the same purpose, suite and dst.
  std::map<Bytes, std::string> holders;
  std::set<std::string> faulty;
  // The last version in the store, for each key that has more: those that only the list has.
  std::map<std::string, std::uint32_t, std::less<>> last_saved;
  // Null if it is corrupt.
  std::shared_ptr<const token_list::KeyList> list;

  Entry find(std::string_view name) const {
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
  }

  void put(const Entry& entry);
};

}  // namespace pairgate::keys
