// What editors and shells put round a text.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace pairgate::keystore {

inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

// Throws std::invalid_argument, about `subject`, if the mark is UTF-16's.
inline std::string_view without_byte_order_mark(std::string_view text, const std::string& subject) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw std::invalid_argument(subject + " is in UTF-16: save it as UTF-8");
  }
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

}  // namespace pairgate::keystore
