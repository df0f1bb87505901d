#include "protocol/hashes.hpp"

#include <algorithm>

#include "base/packing.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::toll {

Digest tagged_hash(std::string_view tag, std::initializer_list<ByteView> fields) {
  openssl::Sha256 sha;
  const auto add = [&](ByteView field) {
    Bytes length;
    put_number(length, field.size(), 4);
    sha.add(length).add(field);
  };
  add(view_of("pairgate toll 1 " + std::string(tag)));
  for (const ByteView field : fields) add(field);
  return sha.finish();
}

Digest hash_a(v1::Scheme scheme, ByteView r, ByteView key, Seconds interval) {
  if (scheme != v1::SCHEME_TIME_BOUND) return tagged_hash("a", {r, key});
  Bytes t;
  put_number(t, interval, 8);
  return tagged_hash("timed a", {r, key, t});
}

Digest hash_b(v1::Scheme scheme, const v1::Unit& unit, ByteView s) {
  if (scheme != v1::SCHEME_SPOT_RECORD) return tagged_hash("b", {view_of(unit.vehicle_id()), s});
  Digest i{};
  if (unit.spot_secret().size() != i.size())
    throw std::invalid_argument("a spot secret has 32 bytes");
  std::copy_n(unit.spot_secret().begin(), i.size(), i.begin());
  return i;
}

Digest message_of(ByteView a, ByteView b) { return tagged_hash("message", {a, b}); }

VerifyItem token_item(const v1::Period& period, int class_index, const Digest& message,
                      ByteView signature) {
  return {period.suite(), bytes_of(period.keys().at(class_index).public_key()),
          Bytes(message.begin(), message.end()), Bytes(signature.begin(), signature.end())};
}

}  // namespace pairgate::toll
