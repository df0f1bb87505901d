#include "protocol/names.hpp"

#include <absl/strings/ascii.h>
#include <google/protobuf/descriptor.h>
#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "protocol/basics.hpp"

namespace pairgate::toll {
namespace {

constexpr std::size_t max_plate_bytes = 128;
constexpr std::size_t max_plate_characters = 16;

// False if the text is malformed, or the visitor says so.
template <class Visitor>
bool all_characters(ByteView text, Visitor visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(text.data(), std::ssize(text), &code);
    if (size <= 0 || !visit(code)) return false;
    text = text.subspan(size);
  }
  return true;
}

bool is_separator(utf8proc_int32_t code) {
  constexpr utf8proc_int32_t middle_dot = 0xb7;
  constexpr utf8proc_int32_t minus = 0x2212;
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_PD ||
         category == UTF8PROC_CATEGORY_CF || code == '.' || code == '\t' || code == middle_dot ||
         code == minus;
}

}  // namespace

std::optional<std::string> plate_key(std::string_view plate) {
  if (plate.empty() || plate.size() > max_plate_bytes) return std::nullopt;
  utf8proc_uint8_t* mapped = nullptr;
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags
  const auto nfkc = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
  const auto size = utf8proc_map(view_of(plate).data(), std::ssize(plate), &mapped, nfkc);
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (size < 0) return std::nullopt;

  std::string key;
  std::size_t count = 0;
  const bool is_sound = all_characters({mapped, static_cast<std::size_t>(size)}, [&](auto code) {
    if (is_separator(code)) return true;
    std::array<utf8proc_uint8_t, 4> bytes{};
    key.append(bytes.begin(),
               bytes.begin() + utf8proc_encode_char(utf8proc_toupper(code), bytes.data()));
    // Letters, marks and digits.
    const utf8proc_category_t category = utf8proc_category(code);
    return ++count <= max_plate_characters && category >= UTF8PROC_CATEGORY_LU &&
           category <= UTF8PROC_CATEGORY_ND;
  });
  if (!is_sound || key.empty()) return std::nullopt;
  return key;
}

bool is_text(std::string_view text, std::string_view allowed) {
  return all_characters(view_of(text), [&](auto code) {
    return utf8proc_category(code) != UTF8PROC_CATEGORY_CC ||
           allowed.find(static_cast<char>(code)) != std::string_view::npos;
  });
}

std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

std::string value_name(const google::protobuf::EnumDescriptor& type, int number) {
  const auto* value = type.FindValueByNumber(number);
  if (value == nullptr) return "unknown";
  // The first value is the prefix and "UNSPECIFIED".
  return lower_case(value->name().substr(type.value(0)->name().rfind('_') + 1));
}

}  // namespace pairgate::toll
