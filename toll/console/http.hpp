// Requests and replies, apart from the library that carries them.
#pragma once

#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/files.hpp"

namespace pairgate::toll::console {

// The fields of a query or of a form's body. It does not own them.
class Form {
 public:
  Form() = default;
  explicit Form(std::string_view encoded) : encoded_(encoded) {}

  // A field that is missing is empty. These throw BadRequest.
  SecretText secret(std::string_view name) const;
  // UTF-8, trimmed, with LF for line ends.
  std::string text(std::string_view name) const;
  std::uint64_t number(std::string_view name, std::uint64_t most = UINT32_MAX) const;

 private:
  std::string_view encoded_;
};

// Its views last until the reply is sent.
struct Request {
  bool is_post = false;
  std::string_view target;
  std::string_view path;
  Form query;
  Form body;
  std::string_view cookies;
  std::string peer;     // an IP address
  std::string network;  // what one guesser is taken to control

  std::string_view cookie(std::string_view name) const;
};

struct Reply {
  int status = 200;
  std::string body{};
  std::vector<std::pair<const char*, std::string>> headers{};
  const char* type = "text/html; charset=utf-8";
};

// What may have to wait for the toll server, and so runs on another thread.
using Errand = std::function<Reply()>;
using Answer = std::variant<Reply, Errand>;

struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline Reply redirect(std::string url) { return {303, {}, {{"Location", std::move(url)}}}; }

// Empty values are left out.
std::string url_of(std::string_view path,
                   std::initializer_list<std::pair<const char*, std::string>> fields);

// Whether a browser that is sent there stays on this site.
bool is_local_url(std::string_view url);

}  // namespace pairgate::toll::console
