// `pairgate group`.
#include <array>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/row_run.hpp"

namespace pairgate::cli {
namespace {

struct GroupOptions {
  std::string file;
  group::Encoding encoding = group::Encoding::evm;
  bool local = false;
};

class GroupRun final : public RowRun {
 public:
  GroupRun(const GlobalOptions& global, const GroupOptions& options)
      : RowRun(options.file, global.encoding, fields, {"compute", "computed"}),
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

  std::size_t take(const Record& record, RowResult& row) override {
    RowDecoder decoder(fields, record, id, row);
    for (const Column column : {curve, op, input}) decoder.need(column);
    const auto text_of = [&](Column column) -> const std::string& {
      const Value& value = record.values[column];
      if (decoder.has(column) && (value.kind != Value::Kind::text || !is_utf8(value.text)))
        decoder.fail("bad_text", std::string(fields[column].name) + " must be a string in UTF-8" +
                                     encoding_advice(value.text));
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

  std::string finish(std::span<RowResult> rows, std::uint64_t index) override {
    const std::vector<group::Result> results =
        client_ ? client_->compute(tasks_) : group::compute(tasks_);
    tasks_.clear();
    std::string lines;
    auto next = results.begin();
    for (RowResult& row : rows) {
      std::string output;
      if (row.reason.empty()) {
        const group::Result& result = *next++;
        if (result.fault != group::Fault::none) row.reason = group::fault_name(result.fault);
        row.detail = result.detail;
        output = to_hex(result.output);
      }
      Json object = json_for(index++, row);
      if (row.reason.empty()) {
        object["output"] = output;
      } else {
        add_fault(object, "error", row);
      }
      lines += json_ ? json_line(object) : output + '\n';
    }
    return lines;
  }

  group::Encoding default_encoding_;
  bool json_;
  std::optional<Client> client_;
  std::vector<group::Task> tasks_;  // one for each row that has no reason
};

ExitStatus compute(const GlobalOptions& global, const GroupOptions& options) {
  return naming_file(options.file, [&] { return GroupRun(global, options).run(); });
}

}  // namespace

void add_group_command(Command program) {
  static GroupOptions options;
  const Command command = program.add(
      "group", compute, options, "Compute pairings and other group operations on public inputs");
  add_rows_argument(command, options.file, "curve, op and input, and for a hash dst");
  command.flag(
      "--standard", [] { options.encoding = group::Encoding::standard; },
      "Rows that name no encoding have that of signatures, not the EVM's");
  command.flag("--local", options.local, "Compute in this process, with no server");
  command.footer(
      "Curves: bls12-381, alt-bn128, bls24-509.\n"
      "Ops: g1_add, g2_add, g1_msm, g2_msm, pairing_check, pairing, map_g1, map_g2,\n"
      "hash_g1, hash_g2, validate_g1, validate_g2.");
}

}  // namespace pairgate::cli
