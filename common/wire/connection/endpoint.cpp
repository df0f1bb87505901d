#include "connection/endpoint.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "connection/credentials.hpp"
#include "wire/address.hpp"

namespace pairgate::wire {
namespace {

constexpr const char* default_server = "127.0.0.1:50051";

template <class Settings>
bool has_credential(const Settings& settings) {
  return !settings.certificate.empty() || !settings.private_key.empty() ||
         !settings.api_key.empty();
}

void lay_over(Profile& endpoint, const ClientOptions& options) {
  if (!options.server.empty()) endpoint.server = options.server;
  if (!options.server_name.empty()) endpoint.server_name = options.server_name;
  if (!options.ca.empty()) endpoint.ca = options.ca;
  // As a whole, or the call would come from two callers.
  if (!has_credential(options)) return;
  erase_secret(endpoint.private_key);
  erase_secret(endpoint.api_key);
  endpoint.certificate = options.certificate;
  endpoint.private_key = options.private_key;
  endpoint.api_key = options.api_key;
}

void check_host(const std::string& host) {
  constexpr const char* allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:[]";
  if (host.find_first_not_of(allowed) != std::string::npos)
    throw std::invalid_argument('"' + ascii_prefix(host, 400) +
                                "\" is not a host name or an IP address");
}

void check_plaintext(const Profile& endpoint, const Address& address) {
  if (has_credential(endpoint) || !endpoint.ca.empty()) {
    throw std::invalid_argument(
        "an insecure connection takes no certificate, API key or CA; leave out either those (or "
        "the profile that has them) or the insecure option");
  }
  if (!as_loopback(address)) {
    throw std::invalid_argument("an insecure connection is refused, as " + address.host +
                                " is not a loopback address such as 127.0.0.1 or [::1]");
  }
}

// gRPC would only log these faults, or abort.
void check_tls(Profile& endpoint) {
  check_host(certificate_name(endpoint));
  if (!endpoint.ca.empty()) endpoint.ca = certificates_in(endpoint.ca, "the CA");
  if (endpoint.certificate.empty() != endpoint.private_key.empty())
    throw std::invalid_argument("a certificate and its private key must be given together");
  if (!endpoint.certificate.empty()) {
    endpoint.certificate = certificates_in(endpoint.certificate, "the client's certificate");
    check_key_pair(endpoint.certificate, endpoint.private_key);
  }
  const std::string& key = endpoint.api_key;
  if (std::any_of(key.begin(), key.end(), [](char c) { return c < ' ' || c > '~'; }))
    throw std::invalid_argument("the API key must be printable ASCII, with no line end");
}

}  // namespace

Profile resolve_endpoint(const ClientOptions& options) {
  Profile endpoint = options.profile.empty() ? Profile() : read_profile(options.profile);
  lay_over(endpoint, options);
  if (endpoint.server.empty() && !options.profile.empty()) {
    throw std::invalid_argument(
        '"' + options.profile.string() +
        R"(" names no server: add server = "HOST:PORT" to it, or give the address)");
  }
  if (endpoint.server.empty()) endpoint.server = default_server;

  for (const Address& address : parse_addresses(endpoint.server)) {
    if (address.port == 0) throw std::invalid_argument("no server listens on port 0");
    check_host(address.host);
    if (options.insecure) check_plaintext(endpoint, address);
  }
  if (!options.insecure) check_tls(endpoint);
  return endpoint;
}

// If it were just the first replica's, the others would fail their handshakes unnoticed, until the
// day that they were needed.
std::string certificate_name(const Profile& endpoint) {
  if (!endpoint.server_name.empty()) return endpoint.server_name;
  const std::vector<Address> addresses = parse_addresses(endpoint.server);
  const Address& first = addresses.front();
  std::string name = first.host;
  for (const Address& other : addresses) {
    if (other.host == first.host) continue;
    if (!as_loopback(first) || !as_loopback(other)) {
      throw std::invalid_argument("the servers " + first.host + " and " + other.host +
                                  " have different names: set server_name in the profile to one "
                                  "that is in every replica's certificate");
    }
    name = "localhost";
  }
  return name;
}

}  // namespace pairgate::wire
