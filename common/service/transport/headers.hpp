// The headers of a gRPC call, both ways.
#pragma once

#include <nghttp2/nghttp2.h>

#include <string>
#include <string_view>
#include <vector>

#include "transport/stream.hpp"

namespace pairgate::transport {

// Keeps the header if it matters. An API key is kept only as its digest.
void read_header(std::string_view name, std::string_view value, Head& head);

// Empty for a gRPC call, and otherwise the HTTP status that refuses the request.
std::string_view http_fault(const Head& head);

// Headers for nghttp2, which copies them.
class Fields {
 public:
  Fields() { fields_.reserve(usual_count); }
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;

  // The value must outlast this.
  void add_http_status(std::string_view status) { add(":status", status); }
  void add_response();
  void add_status(const Status& status);

  const nghttp2_nv* data() const { return fields_.data(); }
  std::size_t size() const { return fields_.size(); }

 private:
  static constexpr std::size_t usual_count = 6;

  void add(std::string_view name, std::string_view value);

  std::vector<nghttp2_nv> fields_;
  std::string code_;
  std::string message_;
  std::string details_;
};

}  // namespace pairgate::transport
