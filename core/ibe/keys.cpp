// Master and identity keys, in format 1. docs/reference/formats.md describes it.
#include "base/packing.hpp"
#include "base/text.hpp"
#include "hash/expand.hpp"
#include "ibe/identity.hpp"
#include "thesis/tuple_verifier.hpp"

namespace pairgate::ibe {
namespace {

constexpr std::uint8_t format = 1;
constexpr std::string_view master_magic = "PGMK";
constexpr std::string_view identity_magic = "PGIK";
constexpr std::size_t max_key_name_bytes = 128;

template <class Buffer>
Buffer packed(std::string_view magic, const MasterKey& key) {
  Buffer out(magic.begin(), magic.end());
  out.push_back(format);
  put_field(out, view_of(key.key_name));
  put_number(out, key.key_version, 4);
  put_field(out, view_of(suite_id(key.suite)));
  put_field(out, view_of(key.dst));
  put_field(out, key.public_key);
  return out;
}

MasterKey unpacked(std::string_view magic, Unpacker& in) {
  if (const std::string found = text_of(in.take(magic.size())); found != magic) {
    if (found == master_magic)
      throw std::invalid_argument("it is a master key, which only encrypts");
    throw std::invalid_argument(found == identity_magic
                                    ? "it is an identity's key, not a master key"
                                    : "it is not a Pairgate IBE key");
  }
  if (in.number(1) != format)
    throw std::invalid_argument("the key is in a newer release's format, or damaged");
  MasterKey key{text_of(in.field()), static_cast<std::uint32_t>(in.number(4))};
  const std::optional<Suite> suite = parse_suite(text_of(in.field()));
  if (!suite) throw std::invalid_argument("the key is in a newer release's suite, or damaged");
  key.suite = *suite;
  key.dst = text_of(in.field());
  const ByteView public_key = in.field();
  key.public_key.assign(public_key.begin(), public_key.end());
  return key;
}

// C0, Delete and C1, in valid UTF-8.
bool has_control(std::string_view text) {
  std::uint8_t before = 0;
  for (const std::uint8_t byte : view_of(text)) {
    if (byte < 0x20 || byte == 0x7f || (before == 0xc2 && byte < 0xa0)) return true;
    before = byte;
  }
  return false;
}

bool is_agreement_key(const Target& target, ByteView secret) {
  const suites::SuiteInfo& suite = suites::suite_info(target.suite);
  const std::array master_key{Bytes(target.master_key.begin(), target.master_key.end())};
  const std::array identity{Bytes(target.identity.begin(), target.identity.end())};
  const suites::Claim claim{&suite, suite.tag(target.dst), master_key, identity, secret};
  return with_stack_wiped([&] { return thesis::TupleVerifier().verify(claim).valid; });
}

}  // namespace

bool is_identity(std::string_view text) {
  return !text.empty() && text.size() <= max_identity_bytes && is_utf8(text) && !has_control(text);
}

void check_identity(std::string_view text) {
  if (!is_identity(text))
    throw std::invalid_argument(
        "an identity is 1 to 1,024 bytes of UTF-8, with no control characters");
}

Target target_of(const MasterKey& key, std::string_view identity, KeyPurpose purpose) {
  check_identity(identity);
  if (!suite_serves(key.suite, purpose)) {
    throw std::invalid_argument("a key in the suite " + std::string(suite_alias(key.suite)) +
                                " is not for " +
                                (purpose == KeyPurpose::ibe ? "encryption" : "key agreement"));
  }
  if (key.key_name.size() > max_key_name_bytes || !is_identity(key.key_name) ||
      key.key_version == 0 || key.dst.size() > hash::longest_tag)
    throw std::invalid_argument("the master key's name, version or dst is malformed");
  return {key.suite, key.dst, key.public_key, view_of(identity)};
}

Bytes MasterKey::encode() const { return packed<Bytes>(master_magic, *this); }

MasterKey MasterKey::decode(ByteView encoding) {
  Unpacker in(encoding, "the master key");
  MasterKey key = unpacked(master_magic, in);
  in.expect_end();
  return key;
}

struct IdentityKey::State {
  MasterKey master;
  std::string identity;
  SecretBytes encoding;  // which ends with the secret
  std::size_t secret_size;
};

IdentityKey::IdentityKey(MasterKey master, std::string identity, ByteView secret) {
  if (!(suite_serves(master.suite, KeyPurpose::agree)
            ? is_agreement_key(target_of(master, identity, KeyPurpose::agree), secret)
            : is_key_of(target_of(master, identity), secret)))
    throw std::invalid_argument("the secret is not this identity's key under its master key");
  auto encoding = packed<SecretBytes>(identity_magic, master);
  put_field(encoding, view_of(identity));
  put_field(encoding, secret);
  state_ = std::make_shared<const State>(
      State{std::move(master), std::move(identity), std::move(encoding), secret.size()});
}

IdentityKey IdentityKey::decode(ByteView encoding) {
  Unpacker in(encoding, "the identity's key");
  MasterKey master = unpacked(identity_magic, in);
  std::string identity = text_of(in.field());
  const ByteView secret = in.field();
  in.expect_end();
  return {std::move(master), std::move(identity), secret};
}

const MasterKey& IdentityKey::master() const { return state_->master; }
const std::string& IdentityKey::identity() const { return state_->identity; }
ByteView IdentityKey::secret() const { return encoding().last(state_->secret_size); }
ByteView IdentityKey::encoding() const { return state_->encoding; }

}  // namespace pairgate::ibe
