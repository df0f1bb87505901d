// `pairgate lab compare`.
#include "lab/compare.hpp"

#include <cmath>

#include "cli/lab/rows.hpp"
#include "cmdline/output/json.hpp"
#include "cmdline/output/stream.hpp"
#include "lab/sampling.hpp"

namespace pairgate::cli {
namespace {

std::uint64_t microseconds(double seconds) { return std::llround(seconds * 1e6); }

std::string left(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width - 1, text.size()), ' ');
}

std::string right(const std::vector<std::string>& cells) {
  constexpr std::size_t width = 11;
  std::string text;
  for (const std::string& cell : cells)
    text.append(width - std::min(width - 1, cell.size()), ' ').append(cell);
  return text;
}

std::string count_headings() {
  return right({"Fp mul", "Fp inv", "Fpk mul", "Fpk sqr", "Fpk inv", "Frobenius"});
}

std::string cells_of(const lab::Counts& counts) {
  return right({with_commas(counts.products), with_commas(counts.inversions),
                with_commas(counts.extension_products), with_commas(counts.extension_squares),
                with_commas(counts.extension_inversions), with_commas(counts.frobenius_maps)});
}

JsonObject json_of(const lab::Counts& counts) {
  JsonObject object;
  object.add("fp_products", counts.products)
      .add("fp_inversions", counts.inversions)
      .add("fpk_products", counts.extension_products)
      .add("fpk_squares", counts.extension_squares)
      .add("fpk_inversions", counts.extension_inversions)
      .add("frobenius_maps", counts.frobenius_maps);
  return object;
}

// Two tables, and then what does not apply. Or a line of JSON for each row of those.
class ComparisonReport {
 public:
  explicit ComparisonReport(bool json) : json_(json) {}

  void add(const lab::ExponentiationResult& result) {
    const std::uint64_t time = microseconds(result.cost.seconds);
    JsonObject object;
    object.add("exponentiation", name_of(result.method))
        .add("microseconds", time)
        .add("counts", json_of(result.cost.counts))
        .add("power", result.power.get_str());
    const std::size_t bits = lab::bit_length(result.power);
    const std::string power = bits < 30 ? result.power.get_str() : std::to_string(bits) + " bits";
    show(left("exponentiation", 16) + right({"us"}) + count_headings() + right({"power"}),
         left(name_of(result.method), 16) + right({with_commas(time)}) +
             cells_of(result.cost.counts) + right({power}),
         object);
  }

  void add(const lab::PairingResult& result) {
    const lab::ExponentiationResult* ending = result.exponentiation;
    const lab::Cost last = ending ? ending->cost : lab::Cost();
    const std::uint64_t miller = microseconds(result.miller.seconds);
    const std::uint64_t whole = miller + microseconds(last.seconds);
    const lab::Counts counts = result.miller.counts + last.counts;
    const std::string_view method = ending ? name_of(ending->method) : "";
    JsonObject object;
    object.add("pairing", name_of(result.pairing.kind()))
        .add("loop", name_of(result.loop))
        .add("coordinates", name_of(result.coordinates))
        .add("denominators", name_of(result.denominators))
        .add_unless_empty("exponentiation", method)
        .add("microseconds", whole)
        .add("miller_microseconds", miller)
        .add("counts", json_of(counts))
        .add("miller_counts", json_of(result.miller.counts))
        .add("relation", lab_rows::decimals(result.pairing.relation()))
        .add("base", name_of(result.pairing.base()))
        .add("power_of_base", result.pairing.power().get_str());
    show(left("pairing", 23) + left("loop", 10) + left("coordinates", 13) +
             left("denominators", 14) + left("exponentiation", 15) + right({"us", "Miller us"}) +
             count_headings(),
         left(name_of(result.pairing.kind()), 23) + left(name_of(result.loop), 10) +
             left(name_of(result.coordinates), 13) + left(name_of(result.denominators), 14) +
             left(ending ? method : "none", 15) + right({with_commas(whole), with_commas(miller)}) +
             cells_of(counts),
         object);
  }

  void leave_out(std::string_view name, std::string_view why) {
    JsonObject object;
    object.add("not_applicable", name).add("detail", why);
    left_out_.emplace_back(left(name, 23).append(why), object);
  }

  void finish() {
    for (const auto& [line, object] : left_out_) show("not applicable", line, object);
  }

 private:
  void show(const std::string& heading, const std::string& line, const JsonObject& object) {
    std::string text;
    if (heading != heading_) text = (heading_.empty() ? "" : "\n") + heading + '\n';
    heading_ = heading;
    Stream::standard_output().write(json_ ? object.line() : text + line + '\n');
  }

  bool json_;
  std::string heading_;
  std::vector<std::pair<std::string, JsonObject>> left_out_;
};

Record only_row_of(const std::string& file) {
  FileSource source(file);
  TextInput text(source);
  const auto records = open_records(text, lab_rows::fields);
  Record record;
  if (!records->next(record)) throw FileError("there is no row to compare on");
  if (Record another; records->next(another))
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
      has_row ? naming_file(options.file, [&] { return only_row_of(options.file); }) : Record();
  const lab::Curve curve =
      lab_rows::curve_of(has_row ? lab_rows::curve_text(row) : lab_rows::curve_text(options));
  lab::Sampler sampler(curve, options.points_seed);
  const lab::Point p = has_row ? point_of(row, Column::point_p, curve.field()) : sampler.in_g1();
  const lab::Point q = has_row ? point_of(row, Column::point_q, curve.field()) : sampler.in_g2();

  ComparisonReport report(global.json);
  const auto add = [&](const auto& result) { report.add(result); };
  lab::compare(curve, p, q, comparison,
               {add, add, [&](auto name, auto why) { report.leave_out(name, why); }});
  report.finish();
  Stream::standard_error().write("k = " + std::to_string(curve.k()) + ", with " +
                                 std::to_string(lab::bit_length(curve.p())) + " bits in p and " +
                                 std::to_string(lab::bit_length(curve.r())) +
                                 " in r. Times are CPU microseconds, the least of " +
                                 std::to_string(options.rounds) + ". Every value was checked.\n");
  return ExitStatus::success;
}

}  // namespace pairgate::cli
