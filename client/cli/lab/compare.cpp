// `pairgate lab compare`.
#include "lab/compare.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cli/lab/commands.hpp"
#include "cli/lab/rows.hpp"
#include "cmdline/output/stream.hpp"
#include "lab/sampling.hpp"

namespace pairgate::cli {
namespace {

std::uint64_t microseconds(double seconds) { return std::llround(seconds * 1e6); }

// Of the tables' headings and rows alike.
constexpr std::string_view exponentiation_columns = "{:15} {:>11}{} {:>10}";
constexpr std::string_view pairing_columns = "{:22} {:9} {:12} {:13} {:14} {:>11} {:>10}{}";

std::string right(const std::vector<std::string>& cells) {
  return fmt::format(" {:>10}", fmt::join(cells, " "));
}

std::string count_headings() {
  return right({"Fp mul", "Fp inv", "Fpk mul", "Fpk sqr", "Fpk inv", "Frobenius"});
}

std::string cells_of(const lab::Counts& counts) {
  return right({with_commas(counts.products), with_commas(counts.inversions),
                with_commas(counts.extension_products), with_commas(counts.extension_squares),
                with_commas(counts.extension_inversions), with_commas(counts.frobenius_maps)});
}

Json json_of(const lab::Counts& counts) {
  return {{"fp_products", counts.products},
          {"fp_inversions", counts.inversions},
          {"fpk_products", counts.extension_products},
          {"fpk_squares", counts.extension_squares},
          {"fpk_inversions", counts.extension_inversions},
          {"frobenius_maps", counts.frobenius_maps}};
}

// Two tables, and then what does not apply. Or a line of JSON for each row of those.
class ComparisonReport {
 public:
  explicit ComparisonReport(bool json) : json_(json) {}

  void add(const lab::ExponentiationResult& result) {
    const std::uint64_t time = microseconds(result.cost.seconds);
    const Json object{{"exponentiation", name_of(result.method)},
                      {"microseconds", time},
                      {"counts", json_of(result.cost.counts)},
                      {"power", result.power.get_str()}};
    const std::size_t bits = lab::bit_length(result.power);
    const std::string power = bits < 30 ? result.power.get_str() : std::to_string(bits) + " bits";
    show(fmt::format(exponentiation_columns, "exponentiation", "us", count_headings(), "power"),
         fmt::format(exponentiation_columns, name_of(result.method), with_commas(time),
                     cells_of(result.cost.counts), power),
         object);
  }

  void add(const lab::PairingResult& result) {
    const lab::ExponentiationResult* ending = result.exponentiation;
    const lab::Cost last = ending ? ending->cost : lab::Cost();
    const std::uint64_t miller = microseconds(result.miller.seconds);
    const std::uint64_t whole = miller + microseconds(last.seconds);
    const lab::Counts counts = result.miller.counts + last.counts;
    const std::string_view method = ending ? name_of(ending->method) : "none";
    Json object{{"pairing", name_of(result.pairing.kind())},
                {"loop", name_of(result.loop)},
                {"coordinates", name_of(result.coordinates)},
                {"denominators", name_of(result.denominators)},
                {"exponentiation", method},
                {"microseconds", whole},
                {"miller_microseconds", miller},
                {"counts", json_of(counts)},
                {"miller_counts", json_of(result.miller.counts)},
                {"relation", lab_rows::decimals(result.pairing.relation())},
                {"base", name_of(result.pairing.base())},
                {"power_of_base", result.pairing.power().get_str()}};
    if (!ending) object.erase("exponentiation");
    show(fmt::format(pairing_columns, "pairing", "loop", "coordinates", "denominators",
                     "exponentiation", "us", "Miller us", count_headings()),
         fmt::format(pairing_columns, name_of(result.pairing.kind()), name_of(result.loop),
                     name_of(result.coordinates), name_of(result.denominators), method,
                     with_commas(whole), with_commas(miller), cells_of(counts)),
         object);
  }

  void leave_out(std::string_view name, std::string_view why) {
    left_out_.emplace_back(fmt::format("{:22} {}", name, why),
                           Json{{"not_applicable", name}, {"detail", why}});
  }

  void finish() {
    for (const auto& [line, object] : left_out_) show("not applicable", line, object);
  }

 private:
  void show(const std::string& heading, const std::string& line, const Json& object) {
    std::string text;
    if (heading != heading_) text = (heading_.empty() ? "" : "\n") + heading + '\n';
    heading_ = heading;
    Stream::standard_output().write(json_ ? json_line(object) : text + line + '\n');
  }

  bool json_;
  std::string heading_;
  std::vector<std::pair<std::string, Json>> left_out_;
};

Record only_row_of(Text path, Text encoding) {
  const RowFile file(path, encoding, lab_rows::fields);
  Record record;
  if (!file.next(record)) throw FileError("there is no row to compare on");
  if (Record another; file.next(another))
    throw FileError(another.line, "there is a second row; give the one to compare on");
  return record;
}

}  // namespace

ExitStatus lab_compare(const GlobalOptions& global, const LabOptions& options) {
  using lab_rows::choice_of;
  using lab_rows::Column;
  const lab::Comparison comparison{
      choice_of<lab::Kind>(options.pairing, Column::pairing),
      choice_of<lab::Loop>(options.loop, Column::loop),
      choice_of<lab::Coordinates>(options.coordinates, Column::coordinates),
      choice_of<lab::Denominators>(options.denominators, Column::denominators),
      choice_of<lab::Exponentiation>(options.exponentiation, Column::exponentiation),
      options.rounds};
  if (options.curve.empty() && options.file.empty())
    throw std::invalid_argument("name a curve, or give --file; see pairgate lab compare --help");
  const bool has_row = !options.file.empty();
  const Record row =
      has_row
          ? naming_file(options.file, [&] { return only_row_of(options.file, global.encoding); })
          : Record();
  const lab::Curve curve =
      lab_rows::curve_of(has_row ? lab_rows::curve_text(row)
                                 : lab_rows::curve_text(options.curve, options.a, options.b));
  lab::Sampler sampler(curve, options.points_seed);
  const lab::Point p = has_row ? point_of(row, Column::point_p, curve.field()) : sampler.in_g1();
  const lab::Point q = has_row ? point_of(row, Column::point_q, curve.field()) : sampler.in_g2();

  ComparisonReport report(global.json);
  const auto add = [&](const auto& result) { report.add(result); };
  lab::compare(curve, p, q, comparison,
               {add, add, [&](auto name, auto why) { report.leave_out(name, why); }});
  report.finish();
  note(fmt::format(
      "k = {}, with {} bits in p and {} in r. Times are CPU microseconds, the least of {}. Every "
      "value was checked.",
      curve.k(), lab::bit_length(curve.p()), lab::bit_length(curve.r()), options.rounds));
  return ExitStatus::success;
}

}  // namespace pairgate::cli
