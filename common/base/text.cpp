#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/bytes.hpp"

namespace pairgate {
namespace {

constexpr std::int32_t stray_byte = -1;

struct Character {
  std::int32_t code;
  std::string_view bytes;
};

Character take_character(std::string_view& text) {
  std::int32_t code = stray_byte;
  const auto size = utf8proc_iterate(view_of(text).data(), std::ssize(text), &code);
  const Character character{code, text.substr(0, std::max<utf8proc_ssize_t>(size, 1))};
  text.remove_prefix(character.bytes.size());
  return character;
}

// Control characters, line and paragraph separators, and the marks that reorder text.
bool disturbs_display(std::int32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

// Moves the leading run of characters that never need an escape from `text` to `out`.
void move_plain_run(std::string_view& text, std::string& out) {
  std::size_t length = 0;
  for (const char c : text) {
    if (c < ' ' || c > '~' || c == '"' || c == '\\') break;
    ++length;
  }
  out += text.substr(0, length);
  text.remove_prefix(length);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  static constexpr auto spaces = std::to_array<std::string_view>(
      {" ", "\t", "\n", "\r", "\u00a0", "\u200b", "\u202f", "\u3000", "\ufeff"});
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  while (!text.empty() && !(is_visible(text.front()) && is_visible(text.back()))) {
    const std::size_t before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == before) break;
  }
  return text;
}

std::string spelled(std::string_view text, char joint) {
  std::string name(trimmed(text));
  for (char& c : name) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if (c == '-' || c == '_') c = joint;
  }
  return name;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text).code == stray_byte) return false;
  }
  return true;
}

std::string printable(std::string_view text, Lines lines) {
  std::string out;
  for (move_plain_run(text, out); !text.empty(); move_plain_run(text, out)) {
    const auto [code, bytes] = take_character(text);
    if (code == stray_byte) {
      out += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(bytes[0]));
    } else if (disturbs_display(code) && (code != '\n' || lines == Lines::one)) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += bytes;
    }
  }
  return out;
}

std::string ascii_prefix(std::string_view text, std::size_t max_bytes) {
  std::string result(text.substr(0, max_bytes));
  std::replace_if(result.begin(), result.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_bytes = 120;
  if (text.size() <= most_bytes) return '"' + printable(text) + '"';
  std::string_view rest = text;
  while (text.size() - rest.size() < most_bytes) take_character(rest);
  return '"' + printable(text.substr(0, text.size() - rest.size())) + "\"...";
}

std::string with_commas(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string count_of_rows(std::uint64_t count) {
  return with_commas(count) + (count == 1 ? " row" : " rows");
}

std::optional<std::uint32_t> whole_number(std::string_view text) {
  std::uint32_t number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return number;
}

}  // namespace pairgate
