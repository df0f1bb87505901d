// Between the SDK's values and the fields of messages.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "pairgate/types.hpp"

namespace pairgate::sdk {

// Text that is not UTF-8 would spoil its whole request. This changes only what is no name, and
// makes no name of it.
inline std::string encode_name(std::string_view name) { return ascii_prefix(name, 512); }

template <class Request>
Request about(std::string_view name) {
  Request request;
  request.set_name(sdk::encode_name(name));
  return request;
}

template <class Request>
Request about_key(std::string_view key_name) {
  Request request;
  request.set_key_name(encode_name(key_name));
  return request;
}

template <class Request>
Request for_version(std::string_view key_name, std::uint32_t key_version) {
  auto request = about_key<Request>(key_name);
  request.set_key_version(key_version);
  return request;
}

template <class Timestamp>
std::chrono::sys_seconds decode_time(const Timestamp& time) {
  return std::chrono::sys_seconds(std::chrono::seconds(time.seconds()));
}

}  // namespace pairgate::sdk
