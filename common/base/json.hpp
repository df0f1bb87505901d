#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace pairgate {

// An object keeps its members in the order that they are added.
using Json = nlohmann::ordered_json;

// Safe on a terminal too, and stray bytes become U+FFFD. With no indent, it is one line.
std::string json_text(const Json& value, int indent = -1);

inline std::string json_line(const Json& value) { return json_text(value) + '\n'; }

}  // namespace pairgate
