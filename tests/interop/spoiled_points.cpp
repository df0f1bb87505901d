#include "spoiled_points.hpp"

#include "agreement.hpp"

namespace pairgate::test {
namespace {

constexpr std::size_t element_size = 48;
constexpr std::uint8_t compressed_flag = 0x80;
constexpr std::uint8_t infinity_flag = 0x40;
constexpr std::uint8_t sign_flag = 0x20;
constexpr std::uint8_t below_flags = 0x1f;

// Adds p to the field element at `offset`: the same value, in a form that is not canonical.
Bytes plus_modulus(Bytes point, std::size_t offset) {
  static const Bytes modulus = from_hex(
      "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
      "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab");
  unsigned carry = 0;
  for (std::size_t i = element_size; i-- > 0; carry >>= 8) {
    carry += point[offset + i] + modulus[i];
    point[offset + i] = static_cast<std::uint8_t>(carry);
  }
  return point;
}

Bytes flipped(Bytes point, std::size_t byte, std::size_t mask) {
  point[byte] ^= static_cast<std::uint8_t>(mask);
  return point;
}

void spoil_form(const std::string& form, const Bytes& point, Seeded& random,
                std::vector<SpoiledPoint>& out) {
  const auto add = [&](const std::string& name, Bytes bytes, const char* fault = "") {
    out.push_back({form + ", " + name, std::move(bytes), fault});
  };
  const Bytes infinity = infinity_like(point);
  add("infinity", infinity);
  add("infinity with a stray bit", flipped(infinity, point.size() - 1, 1), "encoding");
  add("infinity with a sign", flipped(infinity, 0, sign_flag), "encoding");
  for (std::size_t flags = 1; flags < 8; ++flags)
    add("flags changed by " + std::to_string(flags), flipped(point, 0, flags << 5));
  for (std::size_t offset = 0; offset < point.size(); offset += element_size) {
    add("p added at byte " + std::to_string(offset), plus_modulus(point, offset), "encoding");
    if (offset > 0)
      add("a flag at byte " + std::to_string(offset), flipped(point, offset, 0x80), "encoding");
  }
  for (int i = 0; i < 16; ++i) {
    const std::size_t bit = random.below(8 * point.size());
    add("bit " + std::to_string(bit) + " flipped", flipped(point, bit / 8, 0x80U >> bit % 8));
  }
  add("cut short", Bytes(point.begin(), point.end() - 1), "length");
  Bytes longer = point;
  longer.push_back(0);
  add("a byte too long", longer, "length");
}

}  // namespace

bool has_room_for_modulus(const Bytes& compressed) { return (compressed[0] & below_flags) < 5; }

Bytes infinity_like(const Bytes& point) {
  return flipped(Bytes(point.size()), 0, (point[0] & compressed_flag) | infinity_flag);
}

Bytes negated(Bytes compressed) { return flipped(std::move(compressed), 0, sign_flag); }

std::vector<SpoiledPoint> spoil(const Bytes& compressed, Seeded& random) {
  const Bytes full = uncompressed(compressed);
  // The pairing ignores a G1 point's cofactor part, so only the subgroup check refuses this one.
  const Bytes outside = blst().ask_bytes("point", "outside_subgroup", compressed);
  std::vector<SpoiledPoint> out{
      {"empty", {}, ""},
      {"outside the subgroup", outside, "not_in_subgroup"},
      {"uncompressed, outside the subgroup", uncompressed(outside), "not_in_subgroup"},
      {"uncompressed, y changed", flipped(full, full.size() - 1, 1), "not_on_curve"},
      {"x = 0, which has order 3 in G1", flipped(Bytes(compressed.size()), 0, compressed_flag),
       ""}};
  spoil_form("compressed", compressed, random, out);
  spoil_form("uncompressed", full, random, out);
  return out;
}

}  // namespace pairgate::test
