// `pairgate lab pair`.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "cli/lab/commands.hpp"
#include "cli/lab/rows.hpp"
#include "cli/row_run.hpp"
#include "cmdline/output/stream.hpp"
#include "lab/exponentiation.hpp"
#include "lab/pairing.hpp"

namespace pairgate::cli {
namespace {

// What rows on one curve share.
struct LabSetting {
  explicit LabSetting(const lab_rows::CurveText& given) : text(given), curve(curve_of(given)) {}

  lab_rows::CurveText text;
  lab::Curve curve;
  std::map<lab::Kind, lab::Pairing> pairings;
  std::map<std::optional<lab::Exponentiation>, lab::FinalExponentiation> exponentiations;
};

class LabPairRun final : public RowRun {
 public:
  LabPairRun(const GlobalOptions& global, const LabOptions& options)
      : RowRun(options.file, global.encoding, lab_rows::fields, {"pair", "paired"}),
        options_(options),
        json_(global.json) {}

 private:
  struct Result {
    std::vector<std::string> value;
    std::string power;  // of the exponentiation, unless it is 1
  };

  Result compute(const Record& record) {
    using lab_rows::Column;
    const auto chosen = [&]<class Choice>(Choice, Column column, const std::string& flag) {
      const std::string name = lab_rows::word_of(record, column);
      return lab_rows::choice_of<Choice>(name.empty() ? flag : name, column);
    };
    const auto kind = chosen(lab::Kind(), Column::pairing, options_.pairing);
    if (!kind)
      throw lab::Error("missing_field", "the row has no pairing, and there is no --pairing");
    lab::Method method;
    method.loop = chosen(lab::Loop(), Column::loop, options_.loop).value_or(method.loop);
    method.coordinates = chosen(lab::Coordinates(), Column::coordinates, options_.coordinates)
                             .value_or(method.coordinates);
    method.denominators = chosen(lab::Denominators(), Column::denominators, options_.denominators);
    const auto ending =
        chosen(lab::Exponentiation(), Column::exponentiation, options_.exponentiation);

    const lab_rows::CurveText text = lab_rows::curve_text(record);
    if (!setting_ || setting_->text != text) setting_ = std::make_unique<LabSetting>(text);
    const lab::Curve& curve = setting_->curve;
    const lab::Point p = point_of(record, Column::point_p, curve.field());
    const lab::Point q = point_of(record, Column::point_q, curve.field());
    // A bad point is refused before the lattice reduction, which can be slow.
    if (!setting_->pairings.contains(*kind)) lab::Pairing(curve, lab::Kind::tate).check(p, q);
    const lab::Pairing& pairing = setting_->pairings.try_emplace(*kind, curve, *kind).first->second;
    lab::require(
        pairing.needs_exponentiation() || lab_rows::word_of(record, Column::exponentiation).empty(),
        lab::not_applicable, "a Weil pairing has no final exponentiation");
    pairing.check(p, q);

    const lab::Element f = pairing.miller_value(p, q, method);
    if (!pairing.needs_exponentiation())
      return {lab_rows::decimals(f.coefficients(), curve.k()), ""};
    const auto& raise = setting_->exponentiations.try_emplace(ending, curve, ending).first->second;
    return {lab_rows::decimals(raise(f).coefficients(), curve.k()),
            raise.power() == 1 ? "" : raise.power().get_str()};
  }

  std::size_t take(const Record& record, RowResult& row) override {
    RowDecoder decoder(lab_rows::fields, record, lab_rows::id, row);
    try {
      result_ = compute(record);
    } catch (const lab::Error& error) {
      decoder.fail(error.reason(), error.what());
    }
    return a_whole_batch;  // a row may take seconds, so none waits for the next
  }

  std::string finish(std::span<RowResult> rows, std::uint64_t index) override {
    const RowResult& row = rows.front();
    if (!json_ && row.reason.empty() && !result_.power.empty() &&
        !std::exchange(has_noted_power_, true)) {
      note(
          fmt::format("line {}: this exponentiation gives a fixed power of the pairing, which "
                      "--json shows for each row",
                      row.line));
    }
    if (!json_)
      return row.reason.empty() ? fmt::format("{}\n", fmt::join(result_.value, " ")) : "\n";
    Json object = json_for(index, row);
    if (row.reason.empty()) {
      object["value"] = result_.value;
      if (!result_.power.empty()) object["power"] = result_.power;
    } else {
      add_fault(object, "error", row);
    }
    return json_line(object);
  }

  const LabOptions& options_;
  bool json_;
  bool has_noted_power_ = false;
  std::unique_ptr<LabSetting> setting_;
  Result result_;
};

}  // namespace

ExitStatus lab_pair(const GlobalOptions& global, const LabOptions& options) {
  return naming_file(options.file, [&] { return LabPairRun(global, options).run(); });
}

}  // namespace pairgate::cli
