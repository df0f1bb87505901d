// What a caller's grants allow.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "callers/caller.hpp"

namespace pairgate::callers {

inline constexpr std::string_view manage_callers = "callers.manage";

// In a pattern, '*' stands for any characters.
bool matches(std::string_view pattern, std::string_view text);

// For a call that names no key.
bool allows(const Caller& caller, std::string_view operation);
// One grant must have both the operation and the key.
bool allows(const Caller& caller, std::string_view operation, std::string_view key);
// One grant must have all three.
bool allows(const Caller& caller, std::string_view operation, std::string_view key,
            std::string_view identity);

// These throw Refusal (NOT_GRANTED) unless it is allowed.
void require(const Caller& caller, std::string_view operation);
void require(const Caller& caller, std::string_view operation, std::string_view key);
void require(const Caller& caller, std::string_view operation, std::string_view key,
             std::string_view identity);

// Throws Refusal (INVALID_FIELD) unless the grants are well formed, and name only these operations.
void check_grants(std::span<const Grant> grants, std::span<const std::string> operations);

// Grants that allow nothing but what both allow. A pattern stays if one of the other's covers it.
std::vector<Grant> common_grants(std::span<const Grant> a, std::span<const Grant> b);

inline Grant everything() { return {{"*"}, {"*"}, {"*"}}; }

}  // namespace pairgate::callers
