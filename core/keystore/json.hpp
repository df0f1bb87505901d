// Bounded, unambiguous JSON, with errors that name the field. They are std::invalid_argument.
//
// The text may be a password or a secret given by mistake, so errors quote none of it but short
// names. The library's own errors do quote it, and are not passed on.
#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "base/json.hpp"

namespace pairgate::keystore {

Json parse_json(std::string_view text);

// A value, and where in the keystore it is.
class JsonField {
 public:
  explicit JsonField(const Json& value, std::string path = {})
      : value_(&value), path_(std::move(path)) {}

  JsonField operator[](const std::string& name) const;

  bool is_blank() const { return value_->is_null() || (value_->is_string() && text().empty()); }
  const std::string& text() const;
  void expect(const std::string& name) const;
  std::uint64_t number(std::uint64_t least, std::uint64_t most) const;
  Bytes hex(std::optional<std::size_t> size = std::nullopt) const;

  [[noreturn]] void refuse_as_unsupported(const std::string& supported) const;
  [[noreturn]] void refuse(const std::string& fault) const;

 private:
  const Json* value_;
  std::string path_;
};

}  // namespace pairgate::keystore
