#pragma once

#include "pairgate/types.hpp"
#include "secrets/wrapping_key.hpp"

namespace pairgate::keys {

using secrets::WrappingKey;

}  // namespace pairgate::keys
