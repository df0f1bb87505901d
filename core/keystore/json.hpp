// Bounded, unambiguous JSON, with errors that name the field. It is all in this header so that the
// JSON library is compiled once.
//
// The text may be a password or a secret given by mistake, so errors quote none of it but short
// names. The library's own errors do quote it, and are not passed on.
#pragma once

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "keystore/text.hpp"
#include "pairgate/types.hpp"

namespace pairgate::keystore {

using Json = nlohmann::json;

// A name from the file, if it is safe to show on a terminal.
inline std::string shown(const std::string& name) {
  const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
  const bool safe = name.size() <= 24 && std::all_of(name.begin(), name.end(), is_plain);
  return safe ? '"' + name + '"' : "(not shown)";
}

// Watches a parse.
class JsonGuard {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    if (event == Event::object_start) names_.emplace_back();
    if (event == Event::object_end) names_.pop_back();
    // Parsers differ on which of the two counts.
    if (event == Event::key && !names_.back().insert(parsed.get<std::string>()).second) {
      throw std::invalid_argument("the keystore is ambiguous: it repeats the field " +
                                  shown(parsed.get<std::string>()));
    }
    const bool opens = event == Event::object_start || event == Event::array_start;
    if (opens && depth >= 16) {
      throw std::invalid_argument("the keystore is nested deeper than the limit of 16 levels");
    }
    if ((opens || event == Event::value) && ++values_ > 1000) {
      throw std::invalid_argument("the keystore has more than the limit of 1,000 values");
    }
    return true;
  }

 private:
  std::vector<std::set<std::string>> names_;  // of each open object
  std::size_t values_ = 0;
};

inline Json parse_json(std::string_view text) {
  if (trimmed(text).empty()) throw std::invalid_argument("the keystore is empty");
  // The library would take one for the end of the text.
  if (text.find('\0') != std::string_view::npos) {
    throw std::invalid_argument("the keystore is not JSON in UTF-8: it has a zero byte");
  }
  try {
    return Json::parse(text, JsonGuard());
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, error.byte - 1);
    const std::string line = std::to_string(1 + std::count(before.begin(), before.end(), '\n'));
    throw std::invalid_argument(
        "the keystore is not valid JSON in UTF-8: " +
        (error.byte > text.size() ? "it is cut short" : "see line " + line));
  } catch (const Json::out_of_range&) {
    throw std::invalid_argument("the keystore has a number too large to read");
  }
}

// A value, and where in the keystore it is.
class Field {
 public:
  explicit Field(const Json& value, std::string path = {})
      : value_(&value), path_(std::move(path)) {}

  Field operator[](const std::string& name) const {
    if (!value_->is_object()) refuse("must be an object");
    const std::string path = path_.empty() ? name : path_ + '.' + name;
    const auto found = value_->find(name);
    if (found == value_->end()) throw std::invalid_argument("the keystore has no `" + path + "`");
    return Field(*found, path);
  }

  bool is_blank() const { return value_->is_null() || (value_->is_string() && text().empty()); }

  const std::string& text() const {
    if (!value_->is_string()) refuse("must be a string");
    return value_->get_ref<const std::string&>();
  }

  void expect(const std::string& name) const {
    if (text() != name) refuse_as_unsupported(name);
  }

  std::uint64_t number(std::uint64_t least, std::uint64_t most) const {
    if (value_->is_number_unsigned()) {
      const auto number = value_->get<std::uint64_t>();
      if (number >= least && number <= most) return number;
    }
    refuse("must be a whole number, from " + std::to_string(least) + " to the limit of " +
           std::to_string(most) +
           (value_->is_number_integer() ? "" : ", in digits with no quotes or point"));
  }

  Bytes hex() const {
    std::string_view digits = trimmed(text());
    if (digits.starts_with("0x") || digits.starts_with("0X")) digits.remove_prefix(2);
    if (digits.size() % 2 != 0) refuse("is not hex: it has an odd number of digits");
    Bytes bytes(digits.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const char* const pair = &digits[2 * i];
      if (std::from_chars(pair, pair + 2, bytes[i], 16).ptr != pair + 2) refuse("is not hex");
    }
    return bytes;
  }

  Bytes hex(std::size_t size) const {
    Bytes bytes = hex();
    if (bytes.size() != size) {
      refuse("has " + std::to_string(bytes.size()) + " bytes, not " + std::to_string(size));
    }
    return bytes;
  }

  [[noreturn]] void refuse_as_unsupported(const std::string& supported) const {
    refuse("is unsupported: " + shown(text()) + " is not " + supported);
  }

  [[noreturn]] void refuse(const std::string& fault) const {
    throw std::invalid_argument("the keystore's `" + path_ + "` " + fault);
  }

 private:
  const Json* value_;
  std::string path_;
};

}  // namespace pairgate::keystore
