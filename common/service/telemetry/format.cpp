#include "telemetry/format.hpp"

#include <utf8proc.h>

namespace pairgate::telemetry {
namespace {

constexpr std::size_t max_text_bytes = 2048;

// Such as a zero-width space or a tag, with which one name could pass for another.
bool has_invisible_character(std::string_view utf8) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(utf8.data());
  for (std::ptrdiff_t i = 0; i < std::ssize(utf8); ++i) {
    std::int32_t code = 0;
    if (bytes[i] >= 0xc0 && utf8proc_iterate(bytes + i, std::ssize(utf8) - i, &code) > 0 &&
        utf8proc_category(code) == UTF8PROC_CATEGORY_CF)
      return true;
  }
  return false;
}

}  // namespace

std::string clipped(std::string_view text) {
  return std::string(text.substr(0, max_text_bytes)) + (text.size() > max_text_bytes ? "..." : "");
}

std::string visible_json(const Json& value) {
  std::string text = json_text(value);
  if (!has_invisible_character(text)) return text;
  return value.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

std::string escaped(std::string_view text) {
  const std::string quoted = visible_json(clipped(text));
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace pairgate::telemetry
