// The names that a server's certificate is for.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tls/x509.hpp"

namespace pairgate::tls {

// DNS names and IP addresses, each in its canonical form.
using Names = std::set<std::string>;

// Nothing unless it is a DNS name or an IP address, which may be in brackets.
std::optional<std::string> canonical_name(std::string_view text);
bool is_ip_address(const std::string& name);
// Whether it is 0.0.0.0 or [::], which stand for every address.
bool is_wildcard_address(std::string_view host);

// This machine's, and `more`. Throws std::invalid_argument if one of those is not a name.
Names server_names(const std::string& listen_host, const std::vector<std::string>& more);
Names names_in(const Certificate& certificate);

// A name that the certificate is good for, or "" if `host` is one, or if there is none.
std::string name_in_place_of(const std::string& host, const Certificate& certificate);

}  // namespace pairgate::tls
