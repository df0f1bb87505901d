#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "callers/caller.hpp"
#include "keys/key_store.hpp"

namespace pairgate::store {

// All that pairgated keeps in its database. Safe to share between threads.
class Store : public keys::KeyStore, public callers::CallerStore {
 public:
  // Whether another process, such as a restore, has written since the last call. Until this has
  // reported such a write, every write here is refused, as it would rest on stale records.
  virtual bool take_outside_change() = 0;
  // Why a write would fail now, if it would. Cheap enough to ask every second.
  virtual std::optional<std::string> problem() = 0;
};

// Opens the database that `url` names, or the one in `data_folder` if that is empty, and migrates
// it. Throws std::invalid_argument if it is not one that this release can use, and leaves it
// untouched then.
std::unique_ptr<Store> open_store(const std::string& url, const std::filesystem::path& data_folder);

}  // namespace pairgate::store
