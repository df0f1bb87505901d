#include "cli/lab/commands.hpp"

#include "base/text.hpp"
#include "lab/choices.hpp"

namespace pairgate::cli {
namespace {

template <class Way>
void add_way(Command command, Text flag, std::string& name) {
  const auto take = [&name](Text text) {
    if (!lab::choice_named<Way>(spelled(text, '-')))
      throw std::invalid_argument(excerpt(text) + " is not one of " + lab::list_of_names<Way>());
    name = text;
  };
  command.parsed(flag, "NAME", take, lab::list_of_names<Way>());
}

void add_ways(Command command, LabOptions& options) {
  add_way<lab::Kind>(command, "--pairing", options.pairing);
  add_way<lab::Loop>(command, "--loop", options.loop);
  add_way<lab::Coordinates>(command, "--coordinates", options.coordinates);
  add_way<lab::Denominators>(command, "--denominators", options.denominators);
  add_way<lab::Exponentiation>(command, "--exponentiation", options.exponentiation);
}

Option add_count(Command command, Text flag, std::uint32_t& value, Text help) {
  return command.number(flag, value, 1,
                        value == 0 ? help : help + " (default: " + std::to_string(value) + ')');
}

Option add_lab_curve(Command command, LabOptions& options) {
  const Option curve =
      command.text("CURVE", "", options.curve,
                   "A name such as bn254-nogami, or FAMILY:SEED as in bn:-2^62-2^55-1");
  command.text("--a", "NUMBER", options.a, "The curve's a, if it is not to be found").needs(curve);
  command.text("--b", "NUMBER", options.b, "Likewise its b. Given one, the other is 0")
      .needs(curve);
  add_count(command, "--points", options.points_seed, "Decides the random points").needs(curve);
  return curve;
}

}  // namespace

void add_lab_commands(Command program) {
  static LabOptions options;
  const Command group = program.group("lab", "Compute and compare pairings on any curve");
  group.footer("The lab needs no server. It does not run in constant time, so give it no secrets.");

  const Command pair = group.add("pair", lab_pair, options, "Compute a pairing for each row");
  add_rows_argument(pair, options.file, "p, a, b, r and modulus (or curve), P, Q and pairing");
  add_ways(pair, options);
  pair.footer("A row's own field beats the option of that name.");

  const Command compare =
      group.add("compare", lab_compare, options, "Time and count each variant on a curve");
  const Option curve = add_lab_curve(compare, options);
  compare.text("--file", "FILE", options.file, "Take the curve and the points from its one row")
      .excludes(curve);
  add_ways(compare, options);
  add_count(compare, "--rounds", options.rounds, "How often each is timed");
  compare.footer("Each NAME narrows the comparison down to that choice.");

  add_lab_curve(group.add("curve", lab_curve, options, "Show a curve, and two points to pair"),
                options)
      .required();

  const Command search = group.add("search", lab_search, options, "Find seeds of low weight");
  search.argument("FAMILY", options.family,
                  "bn, bls8, bls12, bls24, kss8, kss18, freeman, sb6, duan15,\n"
                  "or for the embedding degree K fst6.2-K or fst6.6-K");
  add_count(search, "--bits", options.bits, "The size of r").required();
  add_count(search, "--up-to", options.most_bits, "Also take a larger r, of up to this many bits");
  add_count(search, "--weight", options.weight, "The most signed powers of two in a seed");
  add_count(search, "--count", options.count, "How many to find");
  add_count(search, "--tries", options.tries, "The most candidates to try");
}

}  // namespace pairgate::cli
