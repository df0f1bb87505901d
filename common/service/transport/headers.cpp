#include "transport/headers.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "tls/x509.hpp"

namespace pairgate::transport {
namespace {

constexpr std::size_t min_api_key_bytes = 32;
constexpr std::size_t max_api_key_bytes = 256;
// Longer than any value that could be right, so cutting one to this cannot make it right.
constexpr std::size_t max_kept_bytes = 256;

std::optional<tls::Digest> bearer_digest(std::string_view header) {
  constexpr std::string_view scheme = "bearer ";
  if (header.size() < scheme.size() + min_api_key_bytes ||
      header.size() > scheme.size() + max_api_key_bytes ||
      !absl::StartsWithIgnoreCase({header.data(), header.size()}, {scheme.data(), scheme.size()}))
    return std::nullopt;
  header.remove_prefix(scheme.size());
  return tls::sha256(reinterpret_cast<const unsigned char*>(header.data()), header.size());
}

// Only whole entries at its end, which the nearest proxies wrote, can matter.
void add_forwarded(std::string_view value, std::string& list) {
  std::string all = list.empty() ? std::string(value) : list + ',' + std::string(value);
  if (all.size() > max_kept_bytes) {
    const std::size_t comma = all.find(',', all.size() - max_kept_bytes);
    all = comma == std::string::npos ? "" : all.substr(comma + 1);
  }
  list = std::move(all);
}

}  // namespace

void read_header(std::string_view name, std::string_view value, Head& head) {
  const std::string_view kept = value.substr(0, max_kept_bytes);
  if (name == ":method") {
    head.method = kept;
  } else if (name == ":path") {
    head.path = kept;
  } else if (name == "content-type") {
    head.content_type = kept;
  } else if (name == "grpc-timeout") {
    head.timeout = kept;
  } else if (name == "x-forwarded-for") {
    add_forwarded(value, head.forwarded_for);
  } else if (name == "authorization" && !std::exchange(head.has_authorization, true)) {
    head.api_key = bearer_digest(value);
  }
}

std::string_view http_fault(const Head& head) {
  if (head.method != "POST") return "405";
  const std::string_view type = head.content_type;
  const std::string_view media = type.substr(0, type.find_first_of("+;"));
  return media == "application/grpc" ? "" : "415";
}

void Fields::add(std::string_view name, std::string_view value) {
  const auto bytes = [](std::string_view text) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  };
  fields_.push_back({bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE});
}

void Fields::add_response() {
  add_http_status("200");
  add("content-type", "application/grpc");
  // Points do not compress, and a small compressed request can expand a thousandfold.
  add("grpc-accept-encoding", "identity");
}

void Fields::add_status(const Status& status) {
  add("grpc-status", code_ = std::to_string(status.code));
  if (!status.message.empty()) add("grpc-message", message_ = percent_encoded(status.message));
  if (status.details.empty()) return;
  details_ = absl::Base64Escape(status.details);
  details_.erase(details_.find_last_not_of('=') + 1);
  add("grpc-status-details-bin", details_);
}

}  // namespace pairgate::transport
