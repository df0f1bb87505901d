#include "pairgate/types.hpp"

#include <array>

namespace pairgate {
namespace {

// The first name stands for every value that has none.
template <class Enum>
std::string_view name_of(Enum value, std::span<const std::string_view> names) {
  const auto index = static_cast<std::size_t>(value);
  return names[index < names.size() ? index : 0];
}

}  // namespace

std::string_view purpose_name(KeyPurpose purpose) {
  static constexpr auto names =
      std::to_array<std::string_view>({"unknown", "sign", "token", "ibe", "agree"});
  return name_of(purpose, names);
}

std::string_view state_name(KeyState state) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"unknown", "enabled", "disabled", "destroyed", "corrupt", "lost"});
  return name_of(state, names);
}

std::string_view reason_name(Reason reason) {
  static constexpr auto names = std::to_array<std::string_view>({"unspecified",
                                                                 "mismatch",
                                                                 "unknown_suite",
                                                                 "conflicting_fields",
                                                                 "no_public_key",
                                                                 "message_count",
                                                                 "duplicate_messages",
                                                                 "public_key_length",
                                                                 "public_key_encoding",
                                                                 "public_key_not_on_curve",
                                                                 "public_key_not_in_subgroup",
                                                                 "public_key_infinity",
                                                                 "signature_length",
                                                                 "signature_encoding",
                                                                 "signature_not_on_curve",
                                                                 "signature_not_in_subgroup",
                                                                 "too_large",
                                                                 "unknown_key",
                                                                 "key_disabled",
                                                                 "public_key_inconsistent"});
  return name_of(reason, names);
}

}  // namespace pairgate
