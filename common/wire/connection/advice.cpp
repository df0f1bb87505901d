#include "connection/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

namespace pairgate::wire {
namespace {

using Code = ServiceError::Code;

const char* what_happened(Code code) {
  switch (code) {
    case Code::unavailable:
      return "cannot be reached";
    case Code::deadline_exceeded:
      return "did not answer in time";
    case Code::unimplemented:
      return "does not offer this call (is it pairgated?)";
    case Code::cancelled:
    case Code::internal:
    case Code::unknown:
      return "failed the call";
    default:
      return "refused the call";
  }
}

// gRPC tells failures to connect apart only in its wording.
bool says_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(
      phrases, [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

bool failed_to_connect(std::string_view text) {
  return says_any(text, {"failed to connect", "connections to all backends failing"});
}

// Null if this is no failure of a handshake.
const char* handshake_advice(std::string_view text, const Profile& endpoint, bool insecure) {
  if (!failed_to_connect(text)) return nullptr;
  if (says_any(text, {"is not in peer certificate"})) {
    return "has a certificate for another name: connect by a name that is in it, or set "
           "server_name in the profile";
  }
  if (says_any(text, {"handshake failed", "Handshake read failed"})) {
    if (endpoint.ca.empty()) {
      return "failed the TLS handshake: give a profile with its CA, such as admin.toml in its data "
             "folder, or connect with --insecure if that is how it runs";
    }
    return "failed the TLS handshake: check that the profile's CA is this server's and that its "
           "certificate has not expired, or connect with --insecure if that is how it runs";
  }
  if (!was_closed_while_connecting(text)) return nullptr;
  if (insecure)
    return "closed the connection: if it uses TLS, give a profile in place of --insecure";
  if (endpoint.certificate.empty()) return nullptr;
  return "closed the connection: check that the profile's certificate is from a CA that it trusts, "
         "and has not expired";
}

std::string refusal_advice(const ServiceError& failure, const Profile& endpoint) {
  if (const auto wait = failure.retry_after().count(); wait > 0) {
    return wait < 2000 ? fmt::format("; try again in {} ms", wait)
                       : fmt::format("; try again in {} s", (wait + 999) / 1000);
  }
  if (failure.code() != Code::unauthenticated) return {};
  if (endpoint.certificate.empty() && endpoint.api_key.empty())
    return "; no credential was sent, so give a profile that has one";
  return std::string("; the ") + (endpoint.api_key.empty() ? "certificate" : "API key") +
         " may be revoked, or for another server, so ask its administrator for a new profile";
}

}  // namespace

bool was_closed_while_connecting(std::string_view text) {
  return failed_to_connect(text) &&
         says_any(text, {"Socket closed", "Connection reset", "Broken pipe",
                         "Handshake read failed", "Handshake write failed"});
}

// A stream's reset becomes one of several codes, by the number that it carries.
bool was_cut_off(const ServiceError& failure) {
  if (failure.code() == Code::cancelled) return true;
  return failure.reason().empty() && failure.code() != Code::deadline_exceeded &&
         says_any(failure.what(), {"RST_STREAM", "Stream removed"});
}

std::string explain(const ServiceError& failure, const Profile& endpoint, bool insecure) {
  std::string message = "the server at " + endpoint.server + ' ';
  std::string_view text = failure.what();
  const bool unavailable = failure.code() == Code::unavailable;
  const bool answered = !failure.reason().empty();
  if (unavailable && !answered) {
    if (const char* advice = handshake_advice(text, endpoint, insecure)) return message + advice;
  }
  message += unavailable && answered ? "refused the call" : what_happened(failure.code());

  const std::string advice = refusal_advice(failure, endpoint);
  if (!advice.empty() && text.ends_with('.')) text.remove_suffix(1);
  if (!text.empty()) message.append(": ").append(text);
  return message + advice;
}

}  // namespace pairgate::wire
