// What the lab's commands read from rows and flags. Each function throws lab::Error for a bad
// value.
#pragma once

#include "base/text.hpp"
#include "cli/row.hpp"
#include "lab/catalogue.hpp"
#include "lab/choices.hpp"
#include "lab/error.hpp"

namespace pairgate::cli::lab_rows {

// P comes before p, which would take it for another spelling of itself.
enum Column : std::uint8_t {
  point_p,
  point_q,
  p,
  a,
  b,
  r,
  modulus,
  curve,
  pairing,
  loop,
  coordinates,
  denominators,
  exponentiation,
  id,
};

inline constexpr auto fields = std::to_array<Field>({{"P", "", "P", true, true},
                                                     {"Q", "q", "Q", true, true},
                                                     {"p", "", "", true},
                                                     {"a", "", ""},
                                                     {"b", "", ""},
                                                     {"r", "", ""},
                                                     {"modulus", "", "", true, true},
                                                     {"curve", "", "", true},
                                                     {"pairing", "", "", true},
                                                     {"loop", "", ""},
                                                     {"coordinates", "", ""},
                                                     {"denominators", "", ""},
                                                     {"exponentiation", "", ""},
                                                     {"id", "", ""}});

// A row's curve, before the work of checking it.
struct CurveText {
  std::string name;
  std::optional<lab::Integer> p, a, b, r;
  std::optional<lab::Integers> modulus;

  friend bool operator==(const CurveText&, const CurveText&) = default;
};

CurveText curve_text(const Record& record);
CurveText curve_text(const std::string& name, std::string_view a_text, std::string_view b_text);
std::string curve_name(std::string_view text);
lab::Curve curve_of(const CurveText& given);
lab::Point point_of(const Record& record, Column column, const lab::Field& field);
// Empty if it is absent.
std::string word_of(const Record& record, Column column);

// Nothing if the name is empty.
template <class Choice>
std::optional<Choice> choice_of(std::string_view text, Column column) {
  const std::string name = spelled(text, '-');
  const std::optional<Choice> choice = lab::choice_named<Choice>(name);
  if (choice || name.empty()) return choice;
  throw lab::Error("unknown_choice", std::string(fields[column].name) + ' ' + excerpt(text) +
                                         " is not one of " + lab::list_of_names<Choice>());
}

// In decimal, and padded with zeros to that many.
std::vector<std::string> decimals(const lab::Integers& numbers, std::size_t count = 0);

}  // namespace pairgate::cli::lab_rows
