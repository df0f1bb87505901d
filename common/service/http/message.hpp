// Requests and responses, apart from the library that carries them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pairgate::http {

// Its views last until the response is sent.
struct Request {
  std::string_view method;
  std::string_view target;
  std::string_view path;
  std::string_view query;  // after the "?", and still encoded
  std::string_view body;   // wiped afterwards, as it may hold a secret
  std::multimap<std::string, std::string_view> headers;  // by their names in lower case
  std::string peer;                                      // an IP address
  std::string network;  // the addresses that the same sender is taken to control

  // The first of that name, or else empty.
  std::string_view header(const std::string& name) const {
    return headers.contains(name) ? headers.lower_bound(name)->second : "";
  }
};

// No value may hold a line end.
using Headers = std::vector<std::pair<const char*, std::string>>;

struct Response {
  int status = 200;
  std::string body{};
  Headers headers{};
  const char* type = "text/html; charset=utf-8";
};

}  // namespace pairgate::http
