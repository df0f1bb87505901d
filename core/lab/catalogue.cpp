#include "lab/catalogue.hpp"

#include <array>

#include "lab/error.hpp"
#include "lab/seeds.hpp"

namespace pairgate::lab {
namespace {

struct Entry {
  std::string_view name, family, seed;
  int b;
  int xi_shift = 1;
};

constexpr auto catalogue = std::to_array<Entry>({
    {"bls12-381", "bls12", "-2^63-2^62-2^60-2^57-2^48-2^16", 4},
    {"alt-bn128", "bn", "4965661367192848881", 3, 9},
    {"bls24-509", "bls24", "-2^51-2^28+2^11-1", 1},
    {"bn254-nogami", "bn", "-2^62-2^55-1", 2},
    {"bn256-devegili", "bn", "2^62+2^61+7981", 3, 2},
    {"bn638", "bn", "2^158-2^128-2^68+1", 5, 2},
    {"bls12-638", "bls12", "-2^107+2^105+2^93+2^5", 4},
    {"kss18-508", "kss18", "-2^64-2^51+2^46+2^12", 2},
    {"bls24-477", "bls24", "-2^48+2^45+2^31-2^7", 4},
    {"bls12-635", "bls12", "2^106-2^72+2^69-1", 1},
    {"kss18-508-bos", "kss18", "2^64-2^51+2^47+2^28", 2},
    {"bls24-629", "bls24", "2^63-2^47+2^38", 4},
});

// w¹⁸ + 2, or else (w^(k/2) - shift)² + 1.
Integers tower_modulus(std::size_t k, int shift) {
  Integers modulus(k + 1);
  modulus[k] = 1;
  modulus[0] = k == 18 ? 2 : shift * shift + 1;
  if (k != 18) modulus[k / 2] = -2 * shift;
  return modulus;
}

}  // namespace

Curve curve_named(std::string_view name, Given given) {
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
    Family family = family_named(name.substr(0, colon));
    return curve_from(origin_of(std::move(family), parse_seed(name.substr(colon + 1))), given);
  }
  std::string known;
  for (const Entry& entry : catalogue) {
    known.append(entry.name).append(", ");
    if (entry.name != name) continue;
    const Origin origin = origin_of(family_named(entry.family), parse_seed(entry.seed));
    if (!given.b) given.b = entry.b;
    if (!given.modulus) given.modulus = tower_modulus(origin.family.k, entry.xi_shift);
    return curve_from(origin, given);
  }
  throw Error("unknown_curve", "a curve is " + known + "or FAMILY:SEED, as in bn:2^62+2^61+7981");
}

}  // namespace pairgate::lab
