#include "suites/suites.hpp"

#include <algorithm>

namespace pairgate::suites {
namespace {

using enum Scheme;
using enum engines::Served;
using enum Variant;

// In the enumerators' order.
constexpr auto table = std::to_array<SuiteInfo>({
    {Suite::g1_basic, "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_", "g1-basic", bls, bls12_381,
     true, basic},
    {Suite::g1_aug, "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_AUG_", "g1-aug", bls, bls12_381, true,
     augmented},
    {Suite::g1_pop, "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_", "g1-pop", bls, bls12_381, true,
     possession},
    {Suite::g2_basic, "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_NUL_", "g2-basic", bls, bls12_381,
     false, basic},
    {Suite::g2_aug, "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_AUG_", "g2-aug", bls, bls12_381, false,
     augmented},
    {Suite::g2_pop, "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_", "g2-pop", bls, bls12_381, false,
     possession},
    {Suite::rsa, "RSABSSA-SHA384-PSS-Deterministic", "rsa", rsa},
    {Suite::alt_bn128_g1_basic, "BLS_SIG_BN254G1_XMD:SHA-256_SVDW_RO_NUL_", "alt-bn128-g1-basic",
     bls, alt_bn128, true, basic},
    {Suite::alt_bn128_g1_aug, "BLS_SIG_BN254G1_XMD:SHA-256_SVDW_RO_AUG_", "alt-bn128-g1-aug", bls,
     alt_bn128, true, augmented},
    {Suite::alt_bn128_g1_pop, "BLS_SIG_BN254G1_XMD:SHA-256_SVDW_RO_POP_", "alt-bn128-g1-pop", bls,
     alt_bn128, true, possession},
    {Suite::alt_bn128_g2_basic, "BLS_SIG_BN254G2_XMD:SHA-256_SVDW_RO_NUL_", "alt-bn128-g2-basic",
     bls, alt_bn128, false, basic},
    {Suite::alt_bn128_g2_aug, "BLS_SIG_BN254G2_XMD:SHA-256_SVDW_RO_AUG_", "alt-bn128-g2-aug", bls,
     alt_bn128, false, augmented},
    {Suite::alt_bn128_g2_pop, "BLS_SIG_BN254G2_XMD:SHA-256_SVDW_RO_POP_", "alt-bn128-g2-pop", bls,
     alt_bn128, false, possession},
    {Suite::alt_bn128_keccak, "BLS_SIG_BN254G1_XMD:KECCAK-256_SVDW_RO_NUL_", "alt-bn128-keccak",
     bls, alt_bn128},
    {Suite::bls24_509_g1_basic, "BLS_SIG_BLS24509G1_XMD:SHA-512_SSWU_RO_NUL_", "bls24-509-g1-basic",
     bls, bls24_509, true, basic},
    {Suite::bls24_509_g1_aug, "BLS_SIG_BLS24509G1_XMD:SHA-512_SSWU_RO_AUG_", "bls24-509-g1-aug",
     bls, bls24_509, true, augmented},
    {Suite::bls24_509_g1_pop, "BLS_SIG_BLS24509G1_XMD:SHA-512_SSWU_RO_POP_", "bls24-509-g1-pop",
     bls, bls24_509, true, possession},
    {Suite::bls24_509_g2_basic, "BLS_SIG_BLS24509G2_XMD:SHA-512_SVDW_RO_NUL_", "bls24-509-g2-basic",
     bls, bls24_509, false, basic},
    {Suite::bls24_509_g2_aug, "BLS_SIG_BLS24509G2_XMD:SHA-512_SVDW_RO_AUG_", "bls24-509-g2-aug",
     bls, bls24_509, false, augmented},
    {Suite::bls24_509_g2_pop, "BLS_SIG_BLS24509G2_XMD:SHA-512_SVDW_RO_POP_", "bls24-509-g2-pop",
     bls, bls24_509, false, possession},
    {Suite::bb, "PAIRGATE_BB_SIG_BLS12381_XMD:SHA-256_", "bb", boneh_boyen, bls12_381},
    {Suite::waters1, "PAIRGATE_WATERS1_SIG_BLS12381_XMD:SHA-256_", "waters1", waters1, bls12_381},
    {Suite::waters2, "PAIRGATE_WATERS2_SIG_BLS12381_XMD:SHA-256_", "waters2", waters2, bls12_381},
    {Suite::scott, "PAIRGATE_SCOTT_KA_BLS12381_XMD:SHA-256_", "scott", scott, bls12_381},
    {Suite::alt_bn128_bb, "PAIRGATE_BB_SIG_BN254_XMD:SHA-256_", "alt-bn128-bb", boneh_boyen,
     alt_bn128},
    {Suite::alt_bn128_waters1, "PAIRGATE_WATERS1_SIG_BN254_XMD:SHA-256_", "alt-bn128-waters1",
     waters1, alt_bn128},
    {Suite::alt_bn128_waters2, "PAIRGATE_WATERS2_SIG_BN254_XMD:SHA-256_", "alt-bn128-waters2",
     waters2, alt_bn128},
    {Suite::alt_bn128_scott, "PAIRGATE_SCOTT_KA_BN254_XMD:SHA-256_", "alt-bn128-scott", scott,
     alt_bn128},
    {Suite::bls24_509_bb, "PAIRGATE_BB_SIG_BLS24509_XMD:SHA-512_", "bls24-509-bb", boneh_boyen,
     bls24_509},
    {Suite::bls24_509_waters1, "PAIRGATE_WATERS1_SIG_BLS24509_XMD:SHA-512_", "bls24-509-waters1",
     waters1, bls24_509},
    {Suite::bls24_509_waters2, "PAIRGATE_WATERS2_SIG_BLS24509_XMD:SHA-512_", "bls24-509-waters2",
     waters2, bls24_509},
    {Suite::bls24_509_scott, "PAIRGATE_SCOTT_KA_BLS24509_XMD:SHA-512_", "bls24-509-scott", scott,
     bls24_509},
});

template <bool OnlyBls>
constexpr auto listed() {
  constexpr auto is_wanted = [](const SuiteInfo& info) { return !OnlyBls || info.scheme == bls; };
  std::array<Suite, std::count_if(table.begin(), table.end(), is_wanted)> wanted{};
  for (std::size_t i = 0, next = 0; i < table.size(); ++i) {
    if (table[i].suite != static_cast<Suite>(i)) throw std::logic_error("a suite is out of place");
    if (is_wanted(table[i])) wanted[next++] = table[i].suite;
  }
  return wanted;
}

constexpr auto every_suite = listed<false>();
constexpr auto every_bls_suite = listed<true>();

}  // namespace

const SuiteInfo& suite_info(Suite suite) { return table.at(static_cast<std::size_t>(suite)); }

const SuiteInfo& bls_info(Suite suite) {
  const SuiteInfo& info = suite_info(suite);
  if (info.scheme == bls) return info;
  throw std::invalid_argument("the suite " + std::string(info.alias) + " is not BLS");
}

}  // namespace pairgate::suites

namespace pairgate {

std::span<const Suite> all_suites() { return suites::every_suite; }
std::span<const Suite> bls_suites() { return suites::every_bls_suite; }
std::string_view suite_id(Suite suite) { return suites::suite_info(suite).id; }
std::string_view suite_alias(Suite suite) { return suites::suite_info(suite).alias; }

std::string_view suite_curve(Suite suite) {
  return suite == Suite::rsa ? "" : suites::suite_info(suite).curve().name;
}

std::optional<Suite> parse_suite(std::string_view name) {
  const auto is_name = [&](std::string_view known) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return std::ranges::equal(name, known, {}, lower, lower);
  };
  for (const suites::SuiteInfo& info : suites::table) {
    if (is_name(info.id) || is_name(info.alias)) return info.suite;
  }
  return std::nullopt;
}

bool suite_serves(Suite suite, KeyPurpose purpose) {
  using suites::Scheme;
  const suites::SuiteInfo& info = suites::suite_info(suite);
  const bool is_basic = info.scheme == Scheme::bls && info.variant == suites::Variant::basic;
  switch (purpose) {
    case KeyPurpose::sign:
      return info.scheme != Scheme::rsa && info.scheme != Scheme::scott;
    case KeyPurpose::token:
      return info.scheme == Scheme::rsa || (is_basic && info.signs_in_g1);
    case KeyPurpose::ibe:
      return is_basic && suite != Suite::alt_bn128_keccak;
    case KeyPurpose::agree:
      return info.scheme == Scheme::scott;
    default:
      return false;
  }
}

}  // namespace pairgate
