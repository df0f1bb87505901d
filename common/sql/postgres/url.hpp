#pragma once

#include <string>
#include <string_view>

namespace pairgate::postgres {

// Whether it has one of PostgreSQL's two schemes.
bool is_url(std::string_view text);

// Throws std::invalid_argument, without repeating any of it: it may hold a password.
void check_url(const std::string& url);

}  // namespace pairgate::postgres
