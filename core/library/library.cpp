#include "pairgate/library.hpp"

#include "engines/any_curve_on.hpp"
#include "groups/access.hpp"
#include "library/curves.hpp"

namespace pairgate::group {

std::vector<Curve> library_curves() {
  std::vector<Curve> all{Curve::named("bls12-381"), Curve::named("alt-bn128"),
                         Curve::named("bls24-509")};
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define PAIRGATE_ADD(Params) \
  all.push_back(Access::handle(engines::any_curve_on<Params, engines::library_engine<Params>>()));
  // NOLINTEND(bugprone-macro-parentheses)
  PAIRGATE_FOR_LIBRARY_CURVES(PAIRGATE_ADD)
  return all;
}

Curve library_curve(std::string_view name) {
  std::string names;
  for (const Curve& curve : library_curves()) {
    if (curve.name() == name) return curve;
    names.append(names.empty() ? "" : ", ").append(curve.name());
  }
  throw std::invalid_argument("the curve must be one of " + names);
}

}  // namespace pairgate::group
