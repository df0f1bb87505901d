#include "base/toml_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"

namespace pairgate {
namespace {

std::invalid_argument fault_at(std::string_view toml, std::size_t at, std::string_view cause) {
  const auto line = std::count(toml.begin(), toml.begin() + at, '\n') + 1;
  return std::invalid_argument(fmt::format("line {}: {}", line, cause));
}

// Where the comment or the quoted text that starts at `at` ends.
std::size_t end_of_toml_text(std::string_view toml, std::size_t at) {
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

// toml++ recurses once for each bracket and each part of a dotted name, and limits only the first.
void check_depth(std::string_view toml) {
  constexpr int most_levels = 16;
  int brackets = 0;
  int parts = 1;
  for (std::size_t at = 0; at < toml.size();) {
    const char c = toml[at];
    if (c == '[' || c == '{') ++brackets;
    if (c == ']' || c == '}') --brackets;
    if (c == '.') ++parts;
    if (c == '=' || c == ',' || c == '\n') parts = 1;
    if (std::max(brackets, parts) > most_levels)
      throw fault_at(toml, at, "this is nested deeper than the limit of 16 levels");
    at = c == '#' || c == '"' || c == '\'' ? end_of_toml_text(toml, at) : at + 1;
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, TomlSecrets secrets) try {
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
    throw fault_at(text, zero, "this is UTF-16, or is not text: save it as UTF-8");
  check_depth(text);
  return toml::parse(text);
} catch (const toml::parse_error& failure) {
  const auto says = [&](std::string_view words) {
    return failure.description().find(words) != std::string_view::npos;
  };
  std::string cause = "this is not valid TOML (write name = value, with text in \"quotes\")";
  if (says("cannot redefine")) cause = "this is set twice";
  if (secrets == TomlSecrets::none)
    cause = "this is not valid TOML: " + ascii_prefix(failure.description(), 200);
  if (says("utf-8")) cause = "this is not UTF-8: save the file as UTF-8";
  throw std::invalid_argument(fmt::format("line {}: {}", failure.source().begin.line, cause));
}

}  // namespace pairgate
