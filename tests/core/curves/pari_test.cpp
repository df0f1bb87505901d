// Every curve, on every kernel, against PARI/GP.
#include <sstream>

#include "core/support/curves.hpp"
#include "support/catch.hpp"
#include "support/gp.hpp"
#include "support/hex.hpp"
#include "support/vectors.hpp"

namespace pairgate::test {
namespace {

using curve::Form;
using engines::AnyCurve;

using Words = std::vector<std::string>;

// Enough copies to go to the lanes, with some left for the kernel of single items.
constexpr std::size_t copies = 9;

std::vector<Words> report_on(std::string_view name) {
  const std::string text =
      run_gp("setrand(" + std::to_string(seed() + 1) + "); report(\"" + std::string(name) + "\")",
             PAIRGATE_ORACLE);
  std::vector<Words> lines;
  std::istringstream all(text);
  for (std::string line; std::getline(all, line);) {
    std::istringstream words(line);
    lines.emplace_back(std::istream_iterator<std::string>(words),
                       std::istream_iterator<std::string>());
  }
  return lines;
}

template <class Element>
void check_all(const engines::AnyGroup<Element>& group, const std::vector<Element>& values,
               const std::string& expected) {
  CHECK(group.encode(values, Form::uncompressed) == std::vector(values.size(), from_hex(expected)));
}

template <class Element>
void check_outsider(const engines::AnyGroup<Element>& group, const Bytes& encoding, bool is_point) {
  std::vector<ByteView> views(is_point ? copies : 1, encoding);
  const Bytes compressed = is_point ? group.encoding(point_of(group, encoding)) : Bytes();
  if (is_point) views[1] = compressed;
  for (const auto& parsed : group.decode_vartime(views, curve::SubgroupCheck::now))
    CHECK(parsed.fault == curve::PointFault::not_in_subgroup);
}

template <class Group>
void check_in(const Group& group, const AnyCurve& curve, const Words& words) {
  using Element = decltype(group.generator());
  const Bytes first = from_hex(words.at(2));
  if (words[1] == "outsider") {
    check_outsider(group, first, words[0] != "gt");
    return;
  }
  if (words[1] == "multiple") {
    const Element base = group.sound(group.encoding(point_of(group, first))).value_or(Element());
    const std::array scalar{curve.scalars.reduce(from_hex(words.at(3)))};
    check_all(group, group.multiply(std::vector(copies, base), scalar), words.at(4));
  } else if constexpr (std::is_same_v<Element, engines::GtElement>) {
    REQUIRE(words[1] == "pairing");
    engines::Pairings pairings;
    while (pairings.ends.size() < copies)
      pairings.add(point_of(curve.g1, first), point_of(curve.g2, from_hex(words.at(3))))
          .end_product();
    check_all(group, curve.products(pairings), words.at(4));
  } else if (curve.name != "bls12-381") {
    std::vector<Element> mapped;
    for (const auto& parsed : group.map_vartime(std::vector<ByteView>(copies, first)))
      mapped.push_back(parsed.value);
    check_all(group, mapped, words.at(3));
  }
}

void check_line(const AnyCurve& curve, const Words& words) {
  if (words[0] == "gt") {
    check_in(curve.gt, curve, words);
    return;
  }
  in_g1_or_g2(curve, words[0] == "g1", [&](const auto& group) { check_in(group, curve, words); });
}

}  // namespace

TEST_CASE("multiples, maps, subgroups and pairings are PARI/GP's") {
  if (!has_program("gp")) return;
  const Kernels& kernels = GENERATE(from_range(all_curves()));
  CAPTURE(kernels[0]->name);
  const std::vector<Words> lines = report_on(kernels[0]->name);
  REQUIRE(lines.size() >= 25);
  CHECK(lines[0] == Words{"order", to_hex(kernels[0]->scalars.order())});
  for (const AnyCurve* curve : kernels) {
    // The plain arrays are slow, and take the first line of each kind.
    const bool is_slow = curve->gt.kernel() == "plain lanes";
    for (std::size_t i = 1; i < lines.size(); ++i) {
      CAPTURE(curve->gt.kernel(), lines[i]);
      if (!is_slow || lines[i].at(1) != lines[i - 1].at(1)) check_line(*curve, lines[i]);
    }
  }
}

}  // namespace pairgate::test
