// toml++ recurses once for each bracket and each part of a dotted name, and limits only the first.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace pairgate {

// Where the comment or the quoted text that starts at `at` ends.
inline std::size_t end_of_toml_text(std::string_view toml, std::size_t at) {
  const char mark = toml[at];
  if (mark == '#') return std::min(toml.find('\n', at), toml.size());
  const std::string fence(toml.substr(at).starts_with(std::string(3, mark)) ? 3 : 1, mark);
  for (at += fence.size(); at < toml.size(); at += toml[at] == '\\' && mark == '"' ? 2 : 1) {
    if (!toml.substr(at).starts_with(fence)) continue;
    // Text of many lines may end in quotes of its own.
    return fence.size() == 1 ? at + 1 : std::min(toml.find_first_not_of(mark, at), toml.size());
  }
  return toml.size();
}

// What to tell the user, from "line N: " on, if the text is too deep to be given to toml++.
inline std::optional<std::string> toml_depth_fault(std::string_view toml) {
  constexpr int most_levels = 16;
  int brackets = 0;
  int parts = 1;
  for (std::size_t at = 0; at < toml.size();) {
    const char c = toml[at];
    if (c == '[' || c == '{') ++brackets;
    if (c == ']' || c == '}') --brackets;
    if (c == '.') ++parts;
    if (c == '=' || c == ',' || c == '\n') parts = 1;
    if (std::max(brackets, parts) > most_levels) {
      const auto line = std::count(toml.begin(), toml.begin() + at, '\n') + 1;
      return "line " + std::to_string(line) + ": this is nested deeper than the limit of " +
             std::to_string(most_levels) + " levels";
    }
    at = c == '#' || c == '"' || c == '\'' ? end_of_toml_text(toml, at) : at + 1;
  }
  return std::nullopt;
}

}  // namespace pairgate
