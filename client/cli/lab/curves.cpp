// `pairgate lab curve` and `pairgate lab search`.
#include "cli/lab/rows.hpp"
#include "cmdline/output/json.hpp"
#include "cmdline/output/stream.hpp"
#include "lab/sampling.hpp"
#include "lab/seeds.hpp"

namespace pairgate::cli {

ExitStatus lab_curve(const GlobalOptions& global, const LabOptions& options) {
  const lab::Curve curve = lab_rows::curve_of(lab_rows::curve_text(options));
  lab::Sampler sampler(curve, options.points_seed);
  JsonObject object;
  std::string lines;
  const auto add = [&](std::string_view name, const auto& value, const std::string& text) {
    object.add(name, value);
    lines += std::string(name).append(9 - name.size(), ' ') + text + '\n';
  };
  const auto add_text = [&](std::string_view name, const std::string& text) {
    add(name, text, text);
  };
  const auto add_point = [&](std::string_view name, const lab::Point& point) {
    const std::vector both{lab_rows::decimals(point.x.coefficients(), 1),
                           lab_rows::decimals(point.y.coefficients(), 1)};
    add(name, both, '[' + lab_rows::joined(both[0]) + "] [" + lab_rows::joined(both[1]) + ']');
  };
  add_text("curve", lab_rows::curve_name(options.curve));
  add_text("p", curve.p().get_str());
  add_text("a", lab_rows::decimals(curve.a().coefficients(), 1)[0]);
  add_text("b", lab_rows::decimals(curve.b().coefficients(), 1)[0]);
  add_text("r", curve.r().get_str());
  add_text("trace", curve.origin()->trace.get_str());
  lab::Integers modulus = curve.field().modulus();
  for (lab::Integer& each : modulus) each = lab::nearest_residue(each, curve.p());
  add("modulus", lab_rows::decimals(modulus), lab_rows::joined(lab_rows::decimals(modulus)));
  add_point("P", sampler.in_g1());
  add_point("Q", sampler.in_g2());
  Stream::standard_output().write(global.json ? object.line() : lines);
  return ExitStatus::success;
}

ExitStatus lab_search(const GlobalOptions& global, const LabOptions& options) {
  std::uint32_t found = 0;
  const auto show = [&](const lab::Origin& origin) {
    const std::string name = origin.family.name + ':' + lab::seed_text(origin.seed);
    JsonObject object;
    object.add("curve", name)
        .add("seed", origin.seed.get_str())
        .add("weight", lab::weight(origin.seed))
        .add("p_bits", lab::bit_length(origin.p))
        .add("r_bits", lab::bit_length(origin.r));
    Stream::standard_output().write(global.json ? object.line() : name + '\n');
    return ++found < options.count;
  };
  const bool is_complete =
      lab::search_seeds(lab::family_named(spelled(options.family, '-')),
                        {options.bits, options.most_bits == 0 ? options.bits : options.most_bits},
                        options.weight, options.tries, show);
  if (found < options.count) {
    Stream::standard_error().write(
        "Found " + with_commas(found) +
        (is_complete ? ", and there are no more of that size and weight; allow a larger r with "
                       "--up-to, or raise --weight\n"
                     : " among " + with_commas(options.tries) + " candidates; raise --tries\n"));
  }
  return found > 0 ? ExitStatus::success : ExitStatus::invalid;
}

}  // namespace pairgate::cli
