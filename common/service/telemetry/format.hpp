// What the log and the audit log do to text, which may be any bytes, from anyone.
#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace pairgate::telemetry {

// Very long text is cut, and ends in "...".
std::string clipped(std::string_view text);

// JSON on one line, with no character that a terminal would act on or hide.
std::string visible_json(const Json& value);
// The inside of such a JSON string, of clipped text.
std::string escaped(std::string_view text);

}  // namespace pairgate::telemetry
