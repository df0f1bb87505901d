// What a browser sends in addresses, forms and cookies.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "base/files.hpp"

namespace pairgate::toll::console {

// The fields of a query or of a form's body. It does not own them.
class Form {
 public:
  explicit Form(std::string_view encoded) : encoded_(encoded) {}

  // A field that is missing is empty. These throw BadRequest.
  SecretText secret(std::string_view name) const;
  // UTF-8, trimmed, with LF for line ends.
  std::string text(std::string_view name) const;
  std::uint64_t number(std::string_view name, std::uint64_t most = UINT32_MAX) const;

 private:
  std::string_view encoded_;
};

struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `cookies` is the value of a Cookie header.
std::string_view cookie_in(std::string_view cookies, std::string_view name);

// Empty values are left out.
std::string url_of(std::string_view path,
                   std::initializer_list<std::pair<const char*, std::string>> fields);

// Whether a browser that is sent there stays on this site.
bool is_local_url(std::string_view url);

}  // namespace pairgate::toll::console
