#pragma once

#include <string>
#include <string_view>

namespace pairgate::postgres {

// Whether it has one of PostgreSQL's two schemes.
bool is_url(std::string_view text);

// Throws std::invalid_argument, without repeating any of it: it may hold a password.
void check_url(const std::string& url);

// Whether sslmode is to be verify-full: the URL may lead off this machine, and neither it, nor
// PGSSLMODE, nor a service file has chosen a mode. It connects to nothing.
bool verifies_by_default(const std::string& url);

}  // namespace pairgate::postgres
