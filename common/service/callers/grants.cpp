#include "callers/grants.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "refusal/refusal.hpp"

namespace pairgate::callers {
namespace {

constexpr std::size_t max_grants = 64;
constexpr std::size_t max_entries = 64;
constexpr std::size_t max_pattern_bytes = 128;
constexpr std::size_t max_identity_bytes = 1024;

bool any_matches(const std::vector<std::string>& patterns, std::string_view text) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& pattern) { return matches(pattern, text); });
}

std::string in_quotes(std::string_view text) {
  return '"' + std::string(text.substr(0, max_pattern_bytes)) + '"';
}

Refusal not_granted(const Caller& caller, std::string_view operation, std::string_view key = {},
                    std::string_view more = {}) {
  Refusal::Metadata metadata{{"operation", std::string(operation)}};
  std::string message =
      "the caller " + in_quotes(caller.name) + " is not granted " + in_quotes(operation);
  if (!key.empty()) {
    metadata["key"] = key.substr(0, max_pattern_bytes);
    message += " on the key " + in_quotes(key);
  }
  return {Refusal::Code::permission_denied, "NOT_GRANTED", message.append(more), metadata};
}

void check_operation(const std::string& name, std::span<const std::string> operations) {
  const bool is_family = name == "*" || (name.ends_with(".*") && name.find('*') == name.size() - 1);
  std::string known;
  for (const std::string& operation : operations) {
    if (is_family ? matches(name, operation) : name == operation) return;
    known += operation + ", ";
  }
  throw Refusal::invalid_field(in_quotes(name) + " is not an operation; use " + known + "or *");
}

void check_pattern(const std::string& pattern) {
  constexpr std::string_view allowed =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-/*";
  if (pattern.empty() || pattern.size() > max_pattern_bytes ||
      pattern.find_first_not_of(allowed) != std::string::npos) {
    throw Refusal::invalid_field(
        in_quotes(pattern) + " is not a key pattern: use 1 to 128 letters, digits and . _ - / *");
  }
}

void check_identity_pattern(const std::string& pattern) {
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7f; };
  if (pattern.empty() || pattern.size() > max_identity_bytes ||
      std::any_of(pattern.begin(), pattern.end(), is_control))
    throw Refusal::invalid_field(
        "an identity pattern has 1 to 1,024 bytes, and no control character");
}

// Whether it matches all that `narrow` does. Only a star in it can match a star in the other.
bool covers(const std::string& wide, const std::string& narrow) {
  const bool has_escape = (wide + narrow).find('\\') != std::string::npos;
  return wide == narrow || wide == "*" || (!has_escape && matches(wide, narrow));
}

std::vector<std::string> common_patterns(const std::vector<std::string>& a,
                                         const std::vector<std::string>& b) {
  std::vector<std::string> common;
  const auto take = [&](const auto& own, const auto& other) {
    for (const std::string& pattern : own) {
      const auto has_it = [&](const std::string& wide) { return covers(wide, pattern); };
      if (std::ranges::any_of(other, has_it) && std::ranges::none_of(common, has_it))
        common.push_back(pattern);
    }
  };
  take(a, b);
  take(b, a);
  return common;
}

}  // namespace

// Each piece between stars is taken at its first place, which leaves the most room for the rest.
bool matches(std::string_view pattern, std::string_view text) {
  std::optional<std::pair<std::size_t, std::size_t>> after_star;  // in the pattern and the text
  std::size_t p = 0;
  for (std::size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = {++p, t};
      continue;
    }
    const std::size_t literal = p < pattern.size() && pattern[p] == '\\' ? p + 1 : p;
    if (literal < pattern.size() && pattern[literal] == text[t]) {
      p = literal + 1;
      ++t;
    } else if (after_star) {
      p = after_star->first;
      t = ++after_star->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool allows(const Caller& caller, std::string_view operation) {
  return std::any_of(caller.grants.begin(), caller.grants.end(),
                     [&](const Grant& grant) { return any_matches(grant.operations, operation); });
}

bool allows(const Caller& caller, std::string_view operation, std::string_view key) {
  return std::any_of(caller.grants.begin(), caller.grants.end(), [&](const Grant& grant) {
    return any_matches(grant.operations, operation) && any_matches(grant.keys, key);
  });
}

bool allows(const Caller& caller, std::string_view operation, std::string_view key,
            std::string_view identity) {
  return std::any_of(caller.grants.begin(), caller.grants.end(), [&](const Grant& grant) {
    return any_matches(grant.operations, operation) && any_matches(grant.keys, key) &&
           any_matches(grant.identities, identity);
  });
}

void require(const Caller& caller, std::string_view operation) {
  if (!allows(caller, operation)) throw not_granted(caller, operation);
}

void require(const Caller& caller, std::string_view operation, std::string_view key) {
  if (!allows(caller, operation, key)) throw not_granted(caller, operation, key);
}

void require(const Caller& caller, std::string_view operation, std::string_view key,
             std::string_view identity) {
  if (!allows(caller, operation, key, identity))
    throw not_granted(caller, operation, key, " for this identity");
}

std::vector<Grant> common_grants(std::span<const Grant> a, std::span<const Grant> b) {
  if (std::ranges::equal(a, b)) return {a.begin(), a.end()};
  std::vector<Grant> common;
  for (const Grant& first : a) {
    for (const Grant& second : b) {
      Grant both{common_patterns(first.operations, second.operations),
                 common_patterns(first.keys, second.keys),
                 common_patterns(first.identities, second.identities)};
      if (!both.operations.empty() && std::ranges::count(common, both) == 0)
        common.push_back(std::move(both));
    }
  }
  return common;
}

void check_grants(std::span<const Grant> grants, std::span<const std::string> operations) {
  if (grants.size() > max_grants) throw Refusal::invalid_field("a caller has at most 64 grants");
  for (const Grant& grant : grants) {
    if (grant.operations.empty()) throw Refusal::invalid_field("a grant needs an operation");
    if (std::max({grant.operations.size(), grant.keys.size(), grant.identities.size()}) >
        max_entries)
      throw Refusal::invalid_field(
          "a grant has at most 64 operations, 64 key patterns and 64 identities");
    for (const std::string& name : grant.operations) check_operation(name, operations);
    for (const std::string& pattern : grant.keys) check_pattern(pattern);
    for (const std::string& pattern : grant.identities) check_identity_pattern(pattern);
  }
}

}  // namespace pairgate::callers
