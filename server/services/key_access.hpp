#pragma once

#include <string>
#include <string_view>

#include "callers/grants.hpp"
#include "keys/key_ring.hpp"
#include "refusal/refusal.hpp"
#include "service/method.hpp"

namespace pairgate::services {

// Throws unless this is a key's name, and the caller is granted the operation on it. That
// comes before any lookup, so that a refusal never tells which keys exist.
inline void require_key(const service::Request& request, std::string_view needed,
                        const std::string& name) {
  if (!keys::is_key_name(name)) {
    throw Refusal::invalid_field(
        "a key's name is 1 to 128 letters, digits and . _ - /, starting with a letter or digit");
  }
  callers::require(*request.caller, needed, name);
}

inline void require_key(const service::Request& request, const std::string& name) {
  require_key(request, request.method.operation, name);
}

inline keys::KeyRing::KeyPtr existing_key(const keys::KeyRing& ring, const std::string& name) {
  if (auto key = ring.find(name)) return key;
  throw Refusal(Refusal::Code::not_found, "KEY_NOT_FOUND", "there is no key named \"" + name + '"');
}

}  // namespace pairgate::services
