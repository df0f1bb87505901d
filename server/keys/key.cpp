#include "keys/key.hpp"

#include <algorithm>

#include "refusal/refusal.hpp"

namespace pairgate::keys {
namespace {

bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

void require(bool holds, const char* rule) {
  if (!holds) throw Refusal::invalid_field(rule);
}

}  // namespace

bool has_sound_spec(const Key& key) {
  return std::any_of(key.versions.begin(), key.versions.end(),
                     [](const Version& version) { return !version.public_key.empty(); });
}

bool is_key_name(std::string_view name) {
  return !name.empty() && name.size() <= max_name_bytes && is_letter_or_digit(name[0]) &&
         std::all_of(name.begin(), name.end(), [](char c) {
           return is_letter_or_digit(c) || c == '.' || c == '_' || c == '-' || c == '/';
         });
}

void check_name(std::string_view name) {
  require(is_key_name(name),
          "a key's name has 1 to 128 ASCII letters, digits and \". _ - /\", and starts with a "
          "letter or digit");
}

void check_request_id(std::string_view request_id) {
  require(request_id.size() <= max_request_id_bytes, "request_id has more than 64 bytes");
}

KeySpec checked(KeySpec spec) {
  check_name(spec.name);
  if (spec.purpose == KeyPurpose::token) {
    require(spec.suite == Suite::g1_basic || spec.suite == Suite::rsa,
            "a token key's suite must be g1-basic or rsa");
    require(spec.suite != Suite::rsa || spec.dst.empty(), "the suite rsa takes no dst");
  } else if (spec.purpose == KeyPurpose::ibe) {
    require(spec.suite == Suite::g1_basic || spec.suite == Suite::g2_basic,
            "an ibe key's suite must be g1-basic or g2-basic");
  } else {
    require(spec.purpose == KeyPurpose::sign, "purpose must be sign, token or ibe");
    require(spec.suite != Suite::rsa, "the suite rsa is for token keys only");
  }
  require(spec.dst.size() <= max_dst_bytes, "dst has more than 255 bytes");
  require(!spec.dst.starts_with("BLS_POP_"),
          "dst may not start with \"BLS_POP_\": its signatures would be proofs of possession");
  if (spec.dst == suite_id(spec.suite)) spec.dst.clear();
  return spec;
}

}  // namespace pairgate::keys
