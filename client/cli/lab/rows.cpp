#include "cli/lab/rows.hpp"

#include <algorithm>

namespace pairgate::cli::lab_rows {
namespace {

using lab::Error;
using lab::Integer;
using lab::Integers;

constexpr std::size_t max_digits = 1000;

std::string name_of(Column column) { return std::string(fields[column].name); }

Integer number_in(std::string_view text, Column column) {
  std::string_view digits = trimmed(text);
  if (digits.size() > max_digits)
    throw Error(lab::too_large, "a number in " + name_of(column) + " has over 1,000 digits");
  const bool is_negative = digits.starts_with('-');
  if (is_negative || digits.starts_with('+')) digits.remove_prefix(1);
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (is_hex) digits.remove_prefix(2);
  // A column of floats ends each number so, and holds fifteen digits exactly.
  if (!is_hex && digits.ends_with(".0") && digits.size() <= 17) digits.remove_suffix(2);
  if (digits.empty() || digits.find_first_not_of(is_hex ? "0123456789abcdefABCDEF"
                                                        : "0123456789") != std::string_view::npos) {
    const bool was_rounded = !is_hex && digits.find_first_of("eE.") != std::string_view::npos;
    throw Error("bad_number", name_of(column) + " has " + excerpt(text) +
                                  ", which is not a whole number" +
                                  (was_rounded ? "; a spreadsheet may have rounded it" : ""));
  }
  return (is_negative ? -1 : 1) * Integer(std::string(digits), is_hex ? 16 : 10);
}

bool is_absent(const Value& value) {
  return value.kind == Value::Kind::absent ||
         (value.kind == Value::Kind::text && trimmed(value.text).empty());
}

// A cell's numbers and brackets, without a pair of brackets round them all.
std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  std::ptrdiff_t depth = 0;
  std::size_t outermost = 0;
  for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
    const std::size_t length = std::max<std::size_t>(text.find_first_of("[],\"' \t\n"), 1);
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(word.size());
    if (word == "," || word == "\"" || word == "'") continue;
    if (depth == 0) ++outermost;
    depth += static_cast<int>(word == "[") - static_cast<int>(word == "]");
    words.emplace_back(word);
  }
  if (outermost == 1 && words.front() == "[" && words.back() == "]" && depth == 0)
    return {words.begin() + 1, words.end() - 1};
  return words;
}

// A list whose entries are numbers, or lists of numbers.
struct Nest {
  std::vector<Integers> entries;
  bool is_flat = true;

  Integers numbers() const {
    Integers all;
    for (const Integers& entry : entries) all.insert(all.end(), entry.begin(), entry.end());
    return all;
  }
};

Nest nest_in(const Value& value, Column column) {
  const auto malformed = [&] {
    return Error("bad_list",
                 name_of(column) + (column == modulus ? " must be a list of numbers"
                                                      : " must be [x, y], each a list of numbers"));
  };
  if (value.kind == Value::Kind::other) throw malformed();
  Nest nest;
  bool is_inside = false;
  for (const std::string& word :
       value.kind == Value::Kind::list ? value.list : words_in(value.text)) {
    const bool is_bracket = word == "[" || word == "]";
    if (is_bracket && (column == modulus || is_inside == (word == "["))) throw malformed();
    if (!is_inside) nest.entries.emplace_back();
    if (is_bracket) {
      is_inside = !is_inside;
      nest.is_flat = false;
    } else {
      nest.entries.back().push_back(number_in(word, column));
    }
  }
  if (is_inside) throw malformed();
  return nest;
}

std::optional<Integer> optional_number(std::string_view text, Column column) {
  if (trimmed(text).empty()) return std::nullopt;
  return number_in(text, column);
}

lab::Curve named_curve(const CurveText& text) {
  lab::Curve named = lab::curve_named(text.name, {text.a, text.b, text.modulus});
  lab::require(text.p.value_or(named.p()) == named.p(), "wrong_curve",
               "p is not that of the named curve");
  lab::require(text.r.value_or(named.r()) == named.r(), "wrong_curve",
               "r is not that of the named curve");
  return named;
}

}  // namespace

std::string word_of(const Record& record, Column column) {
  const Value& value = record.values[column];
  if (value.is_compound()) throw Error("bad_text", name_of(column) + " must be one string");
  return std::string(trimmed(value.text));
}

CurveText curve_text(const Record& record) {
  const auto number = [&](Column column) {
    return optional_number(word_of(record, column), column);
  };
  CurveText text{word_of(record, curve), number(p), number(a), number(b), number(r), {}};
  if (const Value& value = record.values[modulus]; !is_absent(value))
    text.modulus = nest_in(value, modulus).numbers();
  return text;
}

CurveText curve_text(const std::string& name, std::string_view a_text, std::string_view b_text) {
  return {name, {}, optional_number(a_text, a), optional_number(b_text, b), {}, {}};
}

std::string curve_name(std::string_view text) {
  // In a seed, "_" is no minus sign.
  const std::size_t colon = std::min(text.find(':'), text.size());
  return spelled(text.substr(0, colon), '-').append(trimmed(text.substr(colon)));
}

lab::Curve curve_of(const CurveText& given) {
  CurveText text = given;
  text.name = curve_name(text.name);
  if (!text.p || !text.a || !text.b || !text.r || !text.modulus) {
    if (!text.name.empty()) return named_curve(text);
    throw Error("missing_field", "the row needs all of p, a, b, r and modulus, or else curve");
  }
  try {
    if (!text.name.empty()) return named_curve(text);
  } catch (const Error& error) {
    // Beside all the parameters, a name that the lab does not know is only a label.
    if (error.reason() != "unknown_curve" && error.reason() != "bad_seed") throw;
  }
  return lab::Curve({*text.p, *text.a, *text.b, *text.r, *text.modulus});
}

lab::Point point_of(const Record& record, Column column, const lab::Field& field) {
  const Value& value = record.values[column];
  if (is_absent(value)) throw Error("missing_field", "the row has no " + name_of(column));
  Nest nest = nest_in(value, column);
  const Integers all = nest.numbers();
  if (nest.is_flat && (all.empty() || all == Integers{0})) return lab::Point::infinity(field);
  const auto k = static_cast<std::ptrdiff_t>(field.degree());
  if (nest.is_flat && all.size() == 2 * field.degree())
    nest.entries = {{all.begin(), all.begin() + k}, {all.begin() + k, all.end()}};
  if (nest.entries.size() != 2 ||
      std::max(nest.entries[0].size(), nest.entries[1].size()) > field.degree()) {
    throw Error("bad_list", name_of(column) + " must be [x, y], each a list of at most " +
                                std::to_string(k) + " numbers, the degree of the modulus");
  }
  return {{field, nest.entries[0]}, {field, nest.entries[1]}};
}

std::vector<std::string> decimals(const Integers& numbers, std::size_t count) {
  std::vector<std::string> texts(std::max(count, numbers.size()), "0");
  for (std::size_t i = 0; i < numbers.size(); ++i) texts[i] = numbers[i].get_str();
  return texts;
}

}  // namespace pairgate::cli::lab_rows
