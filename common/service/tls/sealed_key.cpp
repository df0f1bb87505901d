#include "tls/sealed_key.hpp"

#include "base/bytes.hpp"
#include "secrets/exposure.hpp"
#include "tls/pem.hpp"

namespace pairgate::tls {
namespace {

constexpr const char* sealed_label = "PAIRGATE SEALED KEY";

}  // namespace

std::string sealed_block(const Key& key, const secrets::Box& box) {
  return block_of(box.seal(view_of(view(private_pem(key))), sealed_label), sealed_label);
}

Key read_stored_key(const std::filesystem::path& file, const secrets::Box& box) {
  if (secrets::holds_private_key(file)) return read_private_key(file, Readers::owner);
  for (const Bytes& block : read_private_blocks(file, sealed_label)) {
    if (const auto pem = box.open(block, sealed_label))
      return parse_private_key({reinterpret_cast<const char*>(pem->data()), pem->size()});
  }
  return {};
}

}  // namespace pairgate::tls
