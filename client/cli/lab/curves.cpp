// `pairgate lab curve` and `pairgate lab search`.
#include <fmt/format.h>

#include "cli/lab/commands.hpp"
#include "cli/lab/rows.hpp"
#include "cmdline/output/stream.hpp"
#include "lab/sampling.hpp"
#include "lab/seeds.hpp"

namespace pairgate::cli {

ExitStatus lab_curve(const GlobalOptions& global, const LabOptions& options) {
  const lab::Curve curve =
      lab_rows::curve_of(lab_rows::curve_text(options.curve, options.a, options.b));
  lab::Sampler sampler(curve, options.points_seed);
  Json object;
  std::string lines;
  const auto add = [&](const char* name, const Json& value, const std::string& text) {
    object[name] = value;
    lines += fmt::format("{:9}{}\n", name, text);
  };
  const auto add_text = [&](const char* name, const std::string& text) { add(name, text, text); };
  const auto add_point = [&](const char* name, const lab::Point& point) {
    const std::vector both{lab_rows::decimals(point.x.coefficients(), 1),
                           lab_rows::decimals(point.y.coefficients(), 1)};
    add(name, both, fmt::format("[{}] [{}]", fmt::join(both[0], " "), fmt::join(both[1], " ")));
  };
  add_text("curve", lab_rows::curve_name(options.curve));
  add_text("p", curve.p().get_str());
  add_text("a", lab_rows::decimals(curve.a().coefficients(), 1)[0]);
  add_text("b", lab_rows::decimals(curve.b().coefficients(), 1)[0]);
  add_text("r", curve.r().get_str());
  add_text("trace", curve.origin()->trace.get_str());
  lab::Integers modulus = curve.field().modulus();
  for (lab::Integer& each : modulus) each = lab::nearest_residue(each, curve.p());
  add("modulus", lab_rows::decimals(modulus),
      fmt::to_string(fmt::join(lab_rows::decimals(modulus), " ")));
  add_point("P", sampler.in_g1());
  add_point("Q", sampler.in_g2());
  return global.print(object, lines);
}

ExitStatus lab_search(const GlobalOptions& global, const LabOptions& options) {
  std::uint32_t found = 0;
  const auto show = [&](const lab::Origin& origin) {
    const std::string name = origin.family.name + ':' + lab::seed_text(origin.seed);
    global.print({{"curve", name},
                  {"seed", origin.seed.get_str()},
                  {"weight", lab::weight(origin.seed)},
                  {"p_bits", lab::bit_length(origin.p)},
                  {"r_bits", lab::bit_length(origin.r)}},
                 name + '\n');
    return ++found < options.count;
  };
  const bool is_complete =
      lab::search_seeds(lab::family_named(spelled(options.family, '-')),
                        {options.bits, options.most_bits == 0 ? options.bits : options.most_bits},
                        options.weight, options.tries, show);
  if (found < options.count) {
    note("Found " + with_commas(found) +
         (is_complete ? ", and there are no more of that size and weight; allow a larger r with "
                        "--up-to, or raise --weight"
                      : " among " + with_commas(options.tries) + " candidates; raise --tries"));
  }
  return found > 0 ? ExitStatus::success : ExitStatus::invalid;
}

}  // namespace pairgate::cli
