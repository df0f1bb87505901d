// `pairgate sign`.
#include <array>
#include <utility>

#include "cli/commands.hpp"
#include "cli/input/hex.hpp"
#include "cli/input/row.hpp"
#include "cli/output/json.hpp"
#include "cli/output/progress.hpp"
#include "cli/text.hpp"

namespace pairgate::cli {
namespace {

enum SignColumn : std::size_t { message_column, sign_id_column };

constexpr auto sign_fields = std::to_array<Field>({
    {"message", "msg", "message"},
    {.name = "id", .short_name = "", .needed_as = "", .marks_row = true},
});

constexpr std::size_t sign_batch_rows = 8192;
constexpr std::size_t sign_batch_bytes = std::size_t{4} << 20;
// More than a request needs for the key's name and version, and to frame one message.
constexpr std::size_t request_overhead = 256;

JsonObject& add_signature(JsonObject& object, std::uint32_t version, ByteView message,
                          ByteView signature) {
  return object.add("key_version", version)
      .add("message", hex_of(message))
      .add("signature", hex_of(signature));
}

// One pass over a file of messages, all of which are signed by one version of the key.
class SignRun {
 public:
  SignRun(const Client& client, const SignOptions& options, bool json)
      : client_(client),
        name_(options.name),
        version_(options.version),
        json_(json),
        source_(options.file),
        text_(source_),
        records_(open_records(text_, sign_fields)) {
    if (!records_->next(record_)) throw FileError("there are no rows to sign");
    max_message_bytes_ = client.server_info().limits.max_request_bytes - request_overhead;
  }

  void sign_all() {
    // Rows from a slow pipe are not kept waiting for a full batch.
    source_.while_waiting([this] { flush(); });
    try {
      do {
        add_row();
        if (rows_.size() >= sign_batch_rows || bytes_ >= sign_batch_bytes) flush();
      } while (records_->next(record_));
    } catch (const FileError&) {
      flush();  // the rows before the fault are still signed
      throw;
    }
    flush();
  }

  void summarise(bool complete) {
    progress_.erase();
    if (done_ == 0) return;
    Stream::standard_error().write((complete ? "" : "Stopped early, after ") +
                                   count_of_rows(done_) + ": " + with_commas(done_ - failed_) +
                                   " signed, " + with_commas(failed_) + " failed\n");
  }

  bool all_signed() const { return failed_ == 0; }

 private:
  void add_row() {
    Row& row = rows_.emplace_back();
    RowDecoder decoder(sign_fields, record_, sign_id_column, row);
    decoder.need(message_column, message_column);
    Bytes message = decoder.bytes(message_column);
    if (message.size() > max_message_bytes_) {
      decoder.fail("too_large", "the message is longer than the server's limit of " +
                                    with_commas(max_message_bytes_) + " bytes");
    }
    bytes_ += row.id.size() + message.size();
    if (row.reason.empty()) messages_.push_back(std::move(message));
  }

  void flush() {
    if (rows_.empty()) return;
    SignedBatch result{{}, version_};
    if (!messages_.empty()) result = client_.sign_batch(name_, messages_, version_);
    version_ = result.key_version;
    print(result.signatures);
    rows_.clear();
    messages_.clear();
    bytes_ = 0;
    progress_.show(source_.share_read(), count_of_rows(done_));
  }

  void print(const std::vector<Bytes>& signatures) {
    std::string results;
    std::string faults;
    std::size_t index = done_;
    std::size_t next = 0;
    for (const Row& row : rows_) {
      JsonObject object;
      object.add("index", index++).add_unless_empty("id", row.id).add("key_name", name_);
      if (row.reason.empty()) {
        results += json_ ? add_signature(object, version_, messages_[next], signatures[next]).line()
                         : hex_of(signatures[next]) + '\n';
        ++next;
      } else {
        object.add("reason", row.reason).add("line", row.line).add("detail", row.detail);
        results += json_ ? object.line() : "\n";
        append_fault(faults, row);
      }
    }
    progress_.erase();
    Stream::standard_output().write(results);
    Stream::standard_error().write(faults);
    done_ = index;
    failed_ += rows_.size() - next;
  }

  const Client& client_;
  std::string name_;
  std::uint32_t version_;
  bool json_;
  FileSource source_;
  TextInput text_;
  std::unique_ptr<RecordReader> records_;
  Record record_;
  std::size_t max_message_bytes_ = 0;
  ProgressBar progress_;

  std::vector<Row> rows_;
  std::vector<Bytes> messages_;  // one for each row that has no reason
  std::size_t bytes_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t failed_ = 0;
};

ExitStatus sign_file(const GlobalOptions& global, const SignOptions& options) {
  const Client client(global.client);
  SignRun run(client, options, global.json);
  try {
    run.sign_all();
  } catch (...) {
    run.summarise(/*complete=*/false);
    throw;
  }
  run.summarise(/*complete=*/true);
  return run.all_signed() ? ExitStatus::success : ExitStatus::invalid;
}

}  // namespace

ExitStatus sign(const GlobalOptions& global, const SignOptions& options) {
  if (!options.file.empty())
    return naming_file(options.file, [&] { return sign_file(global, options); });
  if (!options.message)
    throw std::invalid_argument("give --message or --messages; see pairgate sign --help");

  Bytes message;
  if (const std::string fault = decode_hex(*options.message, message); !fault.empty())
    throw std::invalid_argument("--message " + fault);
  const auto [signature, version] =
      Client(global.client).sign(options.name, message, options.version);
  JsonObject object;
  add_signature(object.add("key_name", options.name), version, message, signature);
  Stream::standard_output().write(global.json ? object.line() : hex_of(signature) + '\n');
  return ExitStatus::success;
}

}  // namespace pairgate::cli
