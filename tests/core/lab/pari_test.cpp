// The lab against PARI/GP.
#include <sstream>

#include "core/lab/checks.hpp"
#include "core/lab/gp_text.hpp"
#include "lab/catalogue.hpp"
#include "lab/class_polynomial.hpp"
#include "lab/sampling.hpp"
#include "support/gp.hpp"
#include "support/seeded.hpp"
#include "support/vectors.hpp"

namespace pairgate::test {
namespace {

using nlohmann::json;

std::vector<json> json_from_gp(const std::string& script) {
  std::istringstream text(
      run_gp("setrand(" + std::to_string(seed() + 1) + ");\n" + script, PAIRGATE_SMALL_CURVES));
  std::vector<json> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(json::parse(line));
  return lines;
}

lab::Integers integers_of(const json& texts) {
  lab::Integers numbers;
  for (const json& text : texts) numbers.emplace_back(text.get<std::string>());
  return numbers;
}

struct SmallCase {
  explicit SmallCase(const json& line)
      : numbers(integers_of(line[0])),
        curve({numbers[0], numbers[1], numbers[2], numbers[3], integers_of(line[1])}),
        p(point(line[2])),
        q(point(line[3])) {}

  lab::Element element(const json& texts) const { return {curve.field(), integers_of(texts)}; }
  lab::Point point(const json& both) const {
    if (both.empty()) return lab::Point::infinity(curve.field());
    return {element(both[0]), element(both[1])};
  }

  lab::Integers numbers;
  lab::Curve curve;
  lab::Point p, q;
};

}  // namespace

TEST_CASE("on random small curves, Tate and Weil are PARI/GP's by every method") {
  if (!has_program("gp")) return;
  const std::vector<json> lines = json_from_gp(
      "for (k = 1, 7, for (i = 1, 3, report(k, 3, 23, 0); report(k, 50, 2000, i % 2)))");
  REQUIRE(lines.size() == std::size_t{7} * 6 * 9);
  std::size_t not_trivial = 0;
  for (const json& line : lines) {
    CAPTURE(line.dump());
    const SmallCase small(line);
    const auto& [numbers, curve, p, q] = small;
    CHECK(value_of(curve, lab::Kind::tate, p, q) == small.element(line[4]));
    check_kind(curve, lab::Kind::tate, p, q);
    if (line[5].empty()) {
      CHECK(lab_refusal([&] { value_of(small.curve, lab::Kind::weil, small.p, small.q); }) ==
            "wrong_order");
      continue;
    }
    CHECK(value_of(curve, lab::Kind::weil, p, q) == small.element(line[5]));
    check_kind(curve, lab::Kind::weil, p, q);
    not_trivial += small.element(line[5]).is_one() ? 0 : 1;
  }
  CHECK(not_trivial > 40);
}

TEST_CASE("on random small curves, every pairing that applies is its power of PARI/GP's") {
  if (!has_program("gp")) return;
  const std::vector<json> lines =
      json_from_gp("for (k = 2, 13, for (i = 1, 6, report(k, 50, 3000, 1)))");
  std::map<lab::Kind, int> applied;
  // The first pair on each curve is from G1 and G2.
  for (std::size_t i = 0; i < lines.size(); i += 9) {
    CAPTURE(lines[i].dump());
    const SmallCase small(lines[i]);
    REQUIRE(value_of(small.curve, lab::Kind::tate, small.p, small.q) == small.element(lines[i][4]));
    for (const lab::Kind kind : lab::every<lab::Kind>())
      applied[kind] += check_kind(small.curve, kind, small.p, small.q) ? 1 : 0;
  }
  for (const auto& [kind, count] : applied) {
    CAPTURE(name_of(kind));
    CHECK(count > 0);
  }
}

TEST_CASE("on the named curves, Tate and Weil are PARI/GP's") {
  if (!has_program("gp")) return;
  const std::string name = GENERATE(from_range(lab_curve_names()));
  CAPTURE(name);
  const lab::Curve curve = lab::curve_named(name);
  lab::Sampler sampler(curve, seed());
  const lab::Point p = sampler.in_g1();
  const lab::Point q = sampler.in_g2();
  const json values = json_from_gp(gp_setting(curve, p, q) +
                                   "print([numbers(elltatepairing(E, P, Q, r)^N), "
                                   "numbers(ellweilpairing(E, P, Q, r))])")
                          .at(0);
  CHECK(value_of(curve, lab::Kind::tate, p, q).coefficients() == integers_of(values[0]));
  CHECK(value_of(curve, lab::Kind::weil, p, q).coefficients() == integers_of(values[1]));
  CHECK(values[1].size() > 1);
}

TEST_CASE("class polynomials are PARI/GP's") {
  if (!has_program("gp")) return;
  const long discriminant = GENERATE(7, 8, 15, 20, 163, 435, 1751, 9563);
  const json expected = json_from_gp("print([Str(c) | c <- Vecrev(polclass(-" +
                                     std::to_string(discriminant) + "))])");
  CHECK(lab::class_polynomial(discriminant) == integers_of(expected.at(0)));
}

}  // namespace pairgate::test
