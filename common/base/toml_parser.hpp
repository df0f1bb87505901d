#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace pairgate {

// The parser's own words for a fault may quote the text.
enum class TomlSecrets { none, possible };

// Throws std::invalid_argument, starting with "line N: ".
toml::table parse_toml(std::string_view text, TomlSecrets secrets);

}  // namespace pairgate
