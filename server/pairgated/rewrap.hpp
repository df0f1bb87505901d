// The wrapping keys that a command is given.
#pragma once

#include "keys/wrapping_key.hpp"
#include "settings.hpp"

namespace pairgate::server {

// The server's own. Call it once, as keys::find_wrapping_key().
keys::WrappingKey current_key(const Settings& settings, bool may_create);

keys::WrappingKey key_in(const WrappingFiles& files);
// Empty if neither is set.
const std::filesystem::path& file_of(const WrappingFiles& files);

}  // namespace pairgate::server
