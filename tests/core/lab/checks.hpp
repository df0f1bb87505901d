// What the lab's tests share.
#pragma once

#include <sstream>

#include "lab/catalogue.hpp"
#include "lab/error.hpp"
#include "lab/exponentiation.hpp"
#include "lab/pairing.hpp"
#include "support/catch.hpp"

namespace pairgate::test {

// The reason of the Error that the action throws, or nothing.
template <class Action>
std::string lab_refusal(Action action) {
  try {
    action();
    return "";
  } catch (const lab::Error& error) {
    return std::string(error.reason());
  }
}

// The catalogue's, from the refusal that lists them: "a curve is A, B, or FAMILY:SEED".
inline std::vector<std::string> lab_curve_names() {
  std::vector<std::string> names;
  try {
    lab::curve_named("");
  } catch (const lab::Error& error) {
    std::istringstream words(error.what());
    for (std::string word; words >> word && word != "or";) {
      if (word.ends_with(',')) names.push_back(word.substr(0, word.size() - 1));
    }
  }
  return names;
}

inline lab::Element value_of(const lab::Curve& curve, lab::Kind kind, const lab::Point& p,
                             const lab::Point& q, const lab::Method& method = {}) {
  const lab::Pairing pairing(curve, kind);
  pairing.check(p, q);
  const lab::Element f = pairing.miller_value(p, q, method);
  return pairing.needs_exponentiation() ? lab::FinalExponentiation(curve)(f) : f;
}

inline lab::Element base_value(const lab::Curve& curve, lab::Base base, const lab::Point& p,
                               const lab::Point& q) {
  if (base == lab::Base::tate_q_p) return value_of(curve, lab::Kind::tate, q, p);
  return value_of(curve, base == lab::Base::weil ? lab::Kind::weil : lab::Kind::tate, p, q);
}

inline std::vector<lab::Method> every_method() {
  std::vector<lab::Method> methods;
  for (const lab::Loop loop : lab::every<lab::Loop>()) {
    for (const lab::Coordinates coordinates : lab::every<lab::Coordinates>()) {
      methods.push_back({loop, coordinates});
      methods.push_back({loop, coordinates, lab::Denominators::keep});
    }
  }
  return methods;
}

// By every method, it is the power of its base that it claims to be. Returns whether it applies.
inline bool check_kind(const lab::Curve& curve, lab::Kind kind, const lab::Point& p,
                       const lab::Point& q) {
  if (lab_refusal([&] { lab::Pairing(curve, kind); }) == lab::not_applicable) return false;
  const lab::Pairing pairing(curve, kind);
  const lab::FinalExponentiation raise(curve);
  pairing.check(p, q);
  const lab::Element expected = base_value(curve, pairing.base(), p, q).power(pairing.power());
  for (const lab::Method& method : every_method()) {
    CAPTURE(name_of(kind), name_of(method.loop), name_of(method.coordinates));
    const lab::Element f = pairing.miller_value(p, q, method);
    REQUIRE((pairing.needs_exponentiation() ? raise(f) : f) == expected);
  }
  return true;
}

}  // namespace pairgate::test
