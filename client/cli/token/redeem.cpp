// `pairgate token redeem`.
#include <algorithm>

#include "base/hex.hpp"
#include "base/packing.hpp"
#include "base/text.hpp"
#include "cli/row.hpp"
#include "cli/token/token.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/output/stream.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::cli {
namespace {

struct RedeemOptions {
  std::string name;
  std::string file;
  std::string token;
  std::string context;
};

enum TokenColumn : std::size_t { token_column, id_column };

constexpr auto token_fields = std::to_array<Field>({
    {"token", "", "token"},
    {.name = "id", .short_name = "", .needed_as = "", .marks_row = true},
});

constexpr std::size_t batch_rows = 4096;
constexpr std::size_t batch_bytes = std::size_t{4} << 20;

// A token to a line, as `token take` prints them.
class PlainTokenReader final : public RecordReader {
 public:
  explicit PlainTokenReader(TextInput& input) : input_(input) {}

  // Passes over blank lines.
  std::string_view peek() {
    while (input_.peek(0)) {
      length_ = input_.find('\n', 0);
      std::string_view line = trimmed(input_.window().substr(0, length_));
      // A spreadsheet's empty cells.
      line = line.substr(0, line.find_last_not_of(",; \t") + 1);
      if (line.size() >= 2 && line.starts_with('"') && line.ends_with('"'))
        line = line.substr(1, line.size() - 2);
      if (!line.empty()) return line;
      input_.consume(length_ + 1);
    }
    return {};
  }

  bool next(Record& record) override {
    const std::string_view line = peek();
    if (line.empty()) return false;
    record.reset(token_fields, input_.line());
    record.values[token_column] = {Value::Kind::text, std::string(line), {}};
    input_.consume(length_ + 1);
    return true;
  }

 private:
  TextInput& input_;
  std::size_t length_ = 0;
};

std::unique_ptr<RecordReader> open_tokens(TextInput& input) {
  constexpr std::size_t telling_digits = 16;
  auto lines = std::make_unique<PlainTokenReader>(input);
  Bytes start;
  const std::string_view first = lines->peek();
  if (first.size() > telling_digits &&
      read_hex_field(first.substr(0, telling_digits), start).empty())
    return lines;
  return open_records(input, token_fields);
}

class RedeemRun {
 public:
  RedeemRun(const GlobalOptions& global, const RedeemOptions& options)
      : client_(global.client), name_(options.name), json_(global.json) {
    if (options.context.empty()) return;
    Bytes given;
    if (!read_hex_field(options.context, given).empty() || given.size() != context_.bytes.size())
      throw std::invalid_argument("--context must be 32 hex digits");
    std::copy(given.begin(), given.end(), context_.bytes.begin());
  }

  void add(const Record& record) {
    RowResult& row = rows_.emplace_back();
    RowDecoder decoder(token_fields, record, id_column, row);
    decoder.need(token_column);
    const Bytes token = decoder.bytes(token_column);
    bytes_ += token.size() + row.id.size();
    if (row.reason.empty())
      spends_.push_back({to_hex(token), context_of(done_ + rows_.size() - 1)});
    if (rows_.size() >= batch_rows || bytes_ >= batch_bytes) flush();
  }

  void flush() {
    std::vector<Redemption> results;
    if (!spends_.empty()) {
      is_in_doubt_ = true;
      results = client_.redeem_batch(name_, spends_);
    }
    std::string out;
    auto next = results.begin();
    for (RowResult& row : rows_) {
      if (row.reason.empty()) {
        print(out, row, *next++);
      } else {
        print(out, row, {.outcome = RedeemOutcome::invalid, .detail = row.detail});
      }
    }
    Stream::standard_output().write(out);
    rows_.clear();
    spends_.clear();
    bytes_ = 0;
  }

  // Without it, a second run would find this one's tokens already spent.
  void advise() const {
    if (is_in_doubt_)
      note("To repeat this run and get its successes again, add --context " +
           to_hex(context_.bytes));
  }

  ExitStatus summarise() const {
    if (done_ == 0) throw FileError("there are no tokens to redeem");
    note(count_of_rows(done_) + ": " + with_commas(accepted_) + " accepted, " +
         with_commas(done_ - accepted_) + " not");
    if (is_suspended_) return ExitStatus::unavailable;
    return accepted_ == done_ ? ExitStatus::success : ExitStatus::invalid;
  }

 private:
  // Each row has its own, so that a token which is in the file twice is accepted once.
  SpendContext context_of(std::uint64_t index) {
    if (index == 0) return context_;
    Bytes number;
    put_number(number, index, 8);
    SpendContext derived;
    std::copy_n(sha_.add(context_.bytes).add(number).finish().begin(), derived.bytes.size(),
                derived.bytes.begin());
    return derived;
  }

  void print(std::string& out, RowResult& row, const Redemption& result) {
    const std::uint64_t index = done_++;
    accepted_ += result.accepted() ? 1 : 0;
    is_suspended_ = is_suspended_ || result.outcome == RedeemOutcome::suspended;
    if (json_) {
      Json object = json_for(index, row);
      object["outcome"] = outcome_name(result.outcome);
      object["repeat"] = result.repeat;
      if (result.key_version != 0) object["key_version"] = result.key_version;
      if (!result.detail.empty()) object["detail"] = result.detail;
      out += json_line(object);
    } else {
      row.reason = outcome_name(result.outcome);
      row.detail = result.repeat ? "a repeat of an earlier success" : result.detail;
      append_fault(out, row);
    }
  }

  Client client_;
  std::string name_;
  bool json_;
  SpendContext context_ = SpendContext::random();
  openssl::Sha256 sha_;
  std::vector<RowResult> rows_;
  std::vector<Spend> spends_;  // one for each row that has no reason
  std::size_t bytes_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t accepted_ = 0;
  bool is_suspended_ = false;
  bool is_in_doubt_ = false;
};

void redeem_file(RedeemRun& run, Text path, Text encoding) {
  FileSource source(path);
  TextInput text(source, encoding);
  // Tokens from a slow pipe are not kept waiting for a full batch.
  source.while_waiting([&] { run.flush(); });
  const std::unique_ptr<RecordReader> records = open_tokens(text);
  for (Record record; records->next(record);) run.add(record);
}

ExitStatus redeem_tokens(const GlobalOptions& global, const RedeemOptions& options) {
  if (options.file.empty() && options.token.empty())
    throw std::invalid_argument("give FILE or --token; see pairgate token redeem --help");
  RedeemRun run(global, options);
  return naming_file(options.file, [&] {
    try {
      if (options.file.empty()) {
        run.add({1, {{Value::Kind::text, options.token, {}}, {}}});
      } else {
        redeem_file(run, options.file, global.encoding);
      }
      run.flush();
    } catch (...) {
      run.advise();
      throw;
    }
    return run.summarise();
  });
}

}  // namespace

void add_redeem_command(Command group) {
  static RedeemOptions options;
  const Command redeem = group.add("redeem", redeem_tokens, options,
                                   "As a backend, accept tokens and mark them spent");
  redeem.argument("NAME", options.name, "The token key");
  const Option file = redeem.text("FILE", "", options.file,
                                  "A token to a line, or rows with a token and an optional id, as\n"
                                  "JSON Lines, a JSON array or CSV; or - for standard input");
  redeem.text("--token", "HEX", options.token, "One token").excludes(file);
  redeem.text("--context", "HEX", options.context,
              "16 bytes, to repeat a run that failed (default: random)");
}

}  // namespace pairgate::cli
