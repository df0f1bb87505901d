// Plates, and other text that people type or read.
#pragma once

#include <google/protobuf/generated_enum_reflection.h>

#include <optional>
#include <string>
#include <string_view>

namespace pairgate::toll {

// The form in which plates are compared: NFKC, in capitals, with no spaces, dots or dashes. Nothing
// unless 1 to 16 letters and digits are left.
std::optional<std::string> plate_key(std::string_view plate);

// UTF-8 with no control characters, apart from any that are allowed.
bool is_text(std::string_view text, std::string_view allowed = {});
// Of ASCII.
std::string lower_case(std::string_view text);

std::string value_name(const google::protobuf::EnumDescriptor& type, int number);

// Such as "no_token", for CASE_KIND_NO_TOKEN.
template <class Enum>
std::string name_of(Enum value) {
  return value_name(*google::protobuf::GetEnumDescriptor<Enum>(), value);
}

}  // namespace pairgate::toll
