#include "pairgate/types.hpp"

#include <algorithm>
#include <array>

#include "schemes/suites.hpp"

namespace pairgate {
namespace {

using schemes::SuiteInfo;
using schemes::Variant;

constexpr std::array suites{Suite::g1_basic, Suite::g1_aug, Suite::g1_pop, Suite::g2_basic,
                            Suite::g2_aug,   Suite::g2_pop, Suite::rsa};

constexpr std::array<SuiteInfo, 6> suite_table{{
    {"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_", "g1-basic", true, Variant::basic, ""},
    {"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_AUG_", "g1-aug", true, Variant::augmented, ""},
    {"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_", "g1-pop", true, Variant::possession,
     "BLS_POP_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_"},
    {"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_", "g2-basic", false, Variant::basic, ""},
    {"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_AUG_", "g2-aug", false, Variant::augmented, ""},
    {"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_", "g2-pop", false, Variant::possession,
     "BLS_POP_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_"},
}};

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](char x, char y) { return lower(x) == lower(y); });
}

// The first name stands for every value that has none.
template <class Enum>
std::string_view name_of(Enum value, std::span<const std::string_view> names) {
  const auto index = static_cast<std::size_t>(value);
  return names[index < names.size() ? index : 0];
}

}  // namespace

const SuiteInfo& schemes::suite_info(Suite suite) {
  if (suite == Suite::rsa) throw std::invalid_argument("the suite rsa is for tokens, and not BLS");
  return suite_table.at(static_cast<std::size_t>(suite));
}

std::span<const Suite> all_suites() { return suites; }
std::span<const Suite> bls_suites() { return std::span(suites).first(suite_table.size()); }

std::string_view suite_id(Suite suite) {
  return suite == Suite::rsa ? "RSABSSA-SHA384-PSS-Deterministic" : schemes::suite_info(suite).id;
}

std::string_view suite_alias(Suite suite) {
  return suite == Suite::rsa ? "rsa" : schemes::suite_info(suite).alias;
}

std::optional<Suite> parse_suite(std::string_view name) {
  for (const Suite suite : suites) {
    if (equal_ignoring_case(name, suite_id(suite)) || equal_ignoring_case(name, suite_alias(suite)))
      return suite;
  }
  return std::nullopt;
}

std::string_view purpose_name(KeyPurpose purpose) {
  static constexpr auto names =
      std::to_array<std::string_view>({"unknown", "sign", "token", "ibe"});
  return name_of(purpose, names);
}

std::string_view state_name(KeyState state) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"unknown", "enabled", "disabled", "destroyed", "corrupt", "lost"});
  return name_of(state, names);
}

std::string_view reason_name(Reason reason) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"unspecified", "mismatch", "unknown_suite", "conflicting_fields", "no_public_key",
       "message_count", "duplicate_messages", "public_key_length", "public_key_encoding",
       "public_key_not_on_curve", "public_key_not_in_subgroup", "public_key_infinity",
       "signature_length", "signature_encoding", "signature_not_on_curve",
       "signature_not_in_subgroup", "too_large", "unknown_key", "key_disabled"});
  return name_of(reason, names);
}

}  // namespace pairgate
