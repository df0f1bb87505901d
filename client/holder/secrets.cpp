#include "holder/secrets.hpp"

#include "base/packing.hpp"
#include "openssl/hkdf.hpp"

namespace pairgate::holder {
namespace {

constexpr std::size_t tag_size = 16;
constexpr std::size_t index_size = 8;
// Far past any cap, and safe to add to.
constexpr std::uint64_t index_limit = std::uint64_t{1} << 62;

Bytes encoded(std::uint64_t index) {
  Bytes out;
  put_number(out, index, index_size);
  return out;
}

void derive(const Seed& seed, std::span<std::uint8_t> out, const TokenKey& key,
            std::string_view label, ByteView input) {
  Bytes info = bytes_of("pairgate wallet 1 ");
  put_bytes(info, view_of(label));
  put_bytes(info, input);
  openssl::hkdf_sha256(out, seed.bytes(), key.public_key, info);
}

}  // namespace

blind::Drafts drafts_of(const Seed& seed, const TokenKey& key, std::uint64_t first,
                        std::size_t count) {
  blind::Drafts drafts(count);
  for (blind::Draft& draft : drafts) {
    const Bytes index = encoded(first++);
    derive(seed, draft.message, key, "message", index);
    derive(seed, draft.seed, key, "blinding", index);
  }
  return drafts;
}

// A tag of the index, and then the index under a mask from that tag. So a restore can read each id
// in the server's record, even if some are missing.
Bytes request_id(const Seed& seed, const TokenKey& key, std::uint64_t first) {
  Bytes id(tag_size);
  derive(seed, id, key, "request", encoded(first));
  Bytes mask(index_size);
  derive(seed, mask, key, "index", id);
  put_bytes(id, encoded(first ^ number_in(mask)));
  return id;
}

std::optional<std::uint64_t> index_in(const Seed& seed, const TokenKey& key, ByteView id) {
  if (id.size() != tag_size + index_size) return std::nullopt;
  Bytes mask(index_size);
  derive(seed, mask, key, "index", id.first(tag_size));
  const std::uint64_t first = number_in(id.last(index_size)) ^ number_in(mask);
  if (!token_list::is_same(request_id(seed, key, first), id) || first >= index_limit)
    return std::nullopt;
  return first;
}

}  // namespace pairgate::holder
