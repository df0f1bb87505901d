// `pairgate group`.
#include <array>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/row_run.hpp"
#include "cmdline/output/json.hpp"

namespace pairgate::cli {
namespace {

class GroupRun final : public RowRun {
 public:
  GroupRun(const GlobalOptions& global, const GroupOptions& options)
      : RowRun(options.file, fields, {"compute", "computed"}),
        default_encoding_(options.encoding),
        json_(global.json) {
    if (!options.local) client_.emplace(global.client);
  }

 private:
  enum Column : std::size_t { curve, op, input, encoding, dst, id };

  static constexpr auto fields = std::to_array<Field>({{"curve", "", "curve", true},
                                                       {"op", "operation", "op", true},
                                                       {"input", "", "input", true},
                                                       {"encoding", "", "", false},
                                                       {"dst", "", "", false},
                                                       {"id", "", "", false}});

  std::size_t take(const Record& record, Row& row) override {
    RowDecoder decoder(fields, record, id, row);
    for (const Column column : {curve, op, input}) decoder.need(column, column);
    const auto text_of = [&](Column column) -> const std::string& {
      const Value& value = record.values[column];
      if (decoder.has(column) && (value.kind != Value::Kind::text || !is_utf8(value.text)))
        decoder.fail("bad_text", std::string(fields[column].name) + " must be a string in UTF-8");
      return value.text;
    };
    group::Task task{spelled(text_of(curve), '-'),
                     group::parse_operation(spelled(text_of(op), '_')), decoder.bytes(input),
                     default_encoding_, text_of(dst)};
    if (task.operation == group::Operation::unknown)
      decoder.fail("unknown_operation",
                   excerpt(text_of(op)) + " is not an op; see pairgate group --help");
    if (const std::string name = spelled(text_of(encoding), '-'); name == "evm") {
      task.encoding = group::Encoding::evm;
    } else if (name == "standard") {
      task.encoding = group::Encoding::standard;
    } else if (!name.empty()) {
      decoder.fail("unknown_operation", "the encoding must be evm or standard");
    }
    if (!row.reason.empty()) return 0;
    const group::Task& kept = tasks_.emplace_back(std::move(task));
    return kept.curve.size() + kept.input.size() + kept.dst.size();
  }

  std::string finish(std::span<Row> rows, std::uint64_t index) override {
    const std::vector<group::Result> results =
        client_ ? client_->compute(tasks_) : group::compute(tasks_);
    tasks_.clear();
    std::string lines;
    auto next = results.begin();
    for (Row& row : rows) {
      std::string output;
      if (row.reason.empty()) {
        const group::Result& result = *next++;
        if (result.fault != group::Fault::none) row.reason = group::fault_name(result.fault);
        row.detail = result.detail;
        output = to_hex(result.output);
      }
      JsonObject object;
      object.add("index", index++).add_unless_empty("id", row.id);
      if (row.reason.empty()) {
        object.add("output", output);
      } else {
        object.add("error", row.reason).add("line", row.line).add("detail", row.detail);
      }
      lines += json_ ? object.line() : output + '\n';
    }
    return lines;
  }

  group::Encoding default_encoding_;
  bool json_;
  std::optional<Client> client_;
  std::vector<group::Task> tasks_;  // one for each row that has no reason
};

}  // namespace

ExitStatus compute(const GlobalOptions& global, const GroupOptions& options) {
  return naming_file(options.file, [&] { return GroupRun(global, options).run(); });
}

}  // namespace pairgate::cli
