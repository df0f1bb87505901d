// Guards on a data folder's database.
#pragma once

#include <memory>

#include "base/lock.hpp"
#include "settings.hpp"
#include "store/store.hpp"

namespace pairgate::server {

// The lock keeps other servers, and a rewrap, off a data folder, which must exist. If another has
// it, the first gives nothing and the second throws.
std::optional<FileLock> try_lock_data(const Settings& settings);
FileLock lock_data(const Settings& settings);

// Makes a database only for a folder that has never had one. A lost one throws
// std::invalid_argument: a server without it would call good signatures unknown.
std::unique_ptr<store::Store> open_store_of(const Settings& settings);

}  // namespace pairgate::server
