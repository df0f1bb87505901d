#include "telemetry/line.hpp"

#include <utf8proc.h>

#include <array>
#include <chrono>
#include <ctime>

namespace pairgate::telemetry {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

bool is_invisible(std::int32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

void append_code_unit(std::string& line, std::int32_t unit) {
  constexpr std::string_view digits = "0123456789abcdef";
  line += "\\u";
  for (const int shift : {12, 8, 4, 0}) line += digits[(unit >> shift) & 15];
}

// Returns how many bytes it took.
std::size_t append_character(std::string& line, std::string_view text) {
  if (text[0] >= ' ' && text[0] <= '~') {
    if (text[0] == '"' || text[0] == '\\') line += '\\';
    line += text[0];
    return 1;
  }
  std::int32_t character = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()),
                                     std::ssize(text), &character);
  if (size <= 0) {
    line += replacement_character;
    return 1;
  }
  if (!is_invisible(character)) {
    line += text.substr(0, size);
  } else if (character < 0x10000) {
    append_code_unit(line, character);
  } else {
    append_code_unit(line, 0xd800 + ((character - 0x10000) >> 10));
    append_code_unit(line, 0xdc00 + (character & 0x3ff));
  }
  return size;
}

}  // namespace

void append_escaped(std::string& line, std::string_view text, std::size_t max_bytes) {
  std::size_t done = 0;
  while (done < text.size() && done < max_bytes) done += append_character(line, text.substr(done));
  if (done < text.size()) line += "...";
}

void append_field(std::string& line, const Field& field, LogFormat format, std::size_t max_bytes) {
  line += format == LogFormat::json ? ",\"" : " ";
  append_escaped(line, field.name);
  line += format == LogFormat::json ? "\":" : "=";
  if (const auto* const number = std::get_if<std::int64_t>(&field.value)) {
    line += std::to_string(*number);
  } else {
    line += '"';
    append_escaped(line, std::get<std::string_view>(field.value), max_bytes);
    line += '"';
  }
}

std::string timestamp() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const auto milliseconds = std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
  const std::time_t seconds = milliseconds / 1000;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  const std::size_t size = std::strftime(text.data(), text.size(), "%FT%T.", &parts);
  return std::string(text.data(), size) + std::to_string(1000 + milliseconds % 1000).substr(1) +
         'Z';
}

}  // namespace pairgate::telemetry
