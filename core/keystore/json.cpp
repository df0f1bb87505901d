#include "keystore/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/hex.hpp"
#include "base/text.hpp"

namespace pairgate::keystore {
namespace {

// A name from the file, if it is safe to show on a terminal.
std::string shown(const std::string& name) {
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

}  // namespace

Json parse_json(std::string_view text) {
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

JsonField JsonField::operator[](const std::string& name) const {
  if (!value_->is_object()) refuse("must be an object");
  const std::string path = path_.empty() ? name : path_ + '.' + name;
  const auto found = value_->find(name);
  if (found == value_->end()) throw std::invalid_argument("the keystore has no `" + path + "`");
  return JsonField(*found, path);
}

const std::string& JsonField::text() const {
  if (!value_->is_string()) refuse("must be a string");
  return value_->get_ref<const std::string&>();
}

void JsonField::expect(const std::string& name) const {
  if (text() != name) refuse_as_unsupported(name);
}

std::uint64_t JsonField::number(std::uint64_t least, std::uint64_t most) const {
  if (value_->is_number_unsigned()) {
    const auto number = value_->get<std::uint64_t>();
    if (number >= least && number <= most) return number;
  }
  refuse(fmt::format("must be a whole number, from {} to the limit of {}{}", least, most,
                     value_->is_number_integer() ? "" : ", in digits with no quotes or point"));
}

Bytes JsonField::hex(std::optional<std::size_t> size) const {
  const std::string_view digits = hex_digits(text());
  if (digits.size() % 2 != 0) refuse("is not hex: it has an odd number of digits");
  Bytes bytes(digits.size() / 2);
  if (!decode_hex(digits, bytes)) refuse("is not hex");
  if (size && bytes.size() != *size)
    refuse(fmt::format("has {} bytes, not {}", bytes.size(), *size));
  return bytes;
}

void JsonField::refuse_as_unsupported(const std::string& supported) const {
  refuse("is unsupported: " + shown(text()) + " is not " + supported);
}

void JsonField::refuse(const std::string& fault) const {
  throw std::invalid_argument("the keystore's `" + path_ + "` " + fault);
}

}  // namespace pairgate::keystore
