#include "tls/names.hpp"

#include <arpa/inet.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "base/text.hpp"

namespace pairgate::tls {
namespace {

constexpr std::size_t max_name_bytes = 253;

std::string_view text_of(const ASN1_STRING* text) {
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
          static_cast<std::size_t>(ASN1_STRING_length(text))};
}

std::optional<std::string> address_text(std::string_view bytes) {
  if (bytes.size() != sizeof(in_addr) && bytes.size() != sizeof(in6_addr)) return std::nullopt;
  std::array<char, INET6_ADDRSTRLEN> text{};
  const int family = bytes.size() == sizeof(in_addr) ? AF_INET : AF_INET6;
  return inet_ntop(family, bytes.data(), text.data(), text.size());
}

std::optional<std::string> canonical_address(std::string text) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::array<char, sizeof(in6_addr)> bytes{};
  if (inet_pton(AF_INET, text.c_str(), bytes.data()) == 1)
    return address_text({bytes.data(), sizeof(in_addr)});
  if (inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1)
    return address_text({bytes.data(), bytes.size()});
  return std::nullopt;
}

bool is_dns_name(std::string_view name) {
  if (name.starts_with("*.")) name.remove_prefix(2);
  return name.size() <= max_name_bytes && !name.starts_with('.') && !name.ends_with('.') &&
         name.find("..") == std::string_view::npos &&
         name.find_first_not_of("0123456789.") != std::string_view::npos &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") ==
             std::string_view::npos;
}

}  // namespace

std::optional<std::string> canonical_name(std::string_view text) {
  std::string name = ascii_prefix(text, text.size());
  if (auto address = canonical_address(name)) return address;
  if (name.ends_with('.')) name.pop_back();
  for (char& c : name) c = static_cast<char>(std::tolower(c));
  return is_dns_name(name) ? std::optional(name) : std::nullopt;
}

bool is_ip_address(const std::string& name) { return canonical_address(name).has_value(); }

bool is_wildcard_address(std::string_view host) {
  const auto name = canonical_name(host);
  return name == "0.0.0.0" || name == "::";
}

Names server_names(const std::string& listen_host, const std::vector<std::string>& more) {
  Names names{"localhost", "127.0.0.1", "::1"};
  std::array<char, max_name_bytes + 2> machine{};
  gethostname(machine.data(), machine.size() - 1);
  for (const std::string& host : {std::string(machine.data()), listen_host}) {
    const auto name = canonical_name(host);
    if (name && !is_wildcard_address(host)) names.insert(*name);
  }
  for (const std::string& text : more) {
    const auto name = canonical_name(text);
    if (!name) {
      throw std::invalid_argument('"' + ascii_prefix(text, max_name_bytes) +
                                  "\" is neither a DNS name nor an IP address");
    }
    names.insert(*name);
  }
  return names;
}

Names names_in(const Certificate& certificate) {
  void* const extension =
      X509_get_ext_d2i(certificate.get(), NID_subject_alt_name, nullptr, nullptr);
  if (!extension) return {};
  const auto entries = owned(static_cast<GENERAL_NAMES*>(extension), GENERAL_NAMES_free);
  Names names;
  for (int i = 0; i < sk_GENERAL_NAME_num(entries.get()); ++i) {
    const GENERAL_NAME* const entry = sk_GENERAL_NAME_value(entries.get(), i);
    std::optional<std::string> name;
    if (entry->type == GEN_DNS) name = canonical_name(text_of(entry->d.dNSName));
    if (entry->type == GEN_IPADD) name = address_text(text_of(entry->d.iPAddress));
    if (name) names.insert(*name);
  }
  return names;
}

std::string name_in_place_of(const std::string& host, const Certificate& certificate) {
  Names names = names_in(certificate);
  if (names.empty()) {
    // gRPC falls back on the common name.
    std::array<char, max_name_bytes + 1> common{};
    X509_NAME_get_text_by_NID(X509_get_subject_name(certificate.get()), NID_commonName,
                              common.data(), common.size());
    if (const auto name = canonical_name(common.data())) names.insert(*name);
  }
  if (names.empty() || names.contains(canonical_name(host).value_or(""))) return "";

  const auto dns = std::find_if_not(names.begin(), names.end(), is_ip_address);
  const std::string& name = dns == names.end() ? *names.begin() : *dns;
  return name.starts_with('*') ? "pairgate" + name.substr(1) : name;
}

}  // namespace pairgate::tls
