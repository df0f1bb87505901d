// `pairgate combine`.
#include <array>
#include <map>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/row.hpp"
#include "cmdline/output/stream.hpp"
#include "suites/key_form.hpp"

namespace pairgate::cli {
namespace {

struct CombineOptions {
  std::string file;
  Suite suite = Suite::g1_basic;
};

enum PartColumn : std::size_t {
  part_message,
  part_messages,
  part_signature,
  part_id,
  part_suite,
  part_public_keys,
  part_public_key,
  part_key_name,
  part_key_version,
  part_dst
};

constexpr auto part_fields = std::to_array<Field>({{"message", "msg", "message"},
                                                   {"messages", "msgs", "message"},
                                                   {"signature", "sig", "signature"},
                                                   {"id", "", ""},
                                                   {"suite", "", ""},
                                                   {"public_keys", "pubkeys", ""},
                                                   {"public_key", "pubkey", ""},
                                                   {"key_name", "", ""},
                                                   {"key_version", "", ""},
                                                   {"dst", "", ""}});

// What the rows have said of their signer. A sum over two signers, suites or tags is nobody's
// signature, so a row may leave any of these out, but may not contradict another.
class OneSigner {
 public:
  explicit OneSigner(Suite suite) : suite_(suite) {}

  void check(const Record& record, RowDecoder& decoder) {
    const auto text = [&](PartColumn column) -> const std::string& {
      if (record.values[column].is_compound())
        decoder.fail("bad_text", std::string(part_fields[column].name) + " must be a string");
      return record.values[column].text;
    };
    const auto agree = [&](PartColumn column, std::string_view value) {
      if (value.empty() || said_.try_emplace(column, value).first->second == value) return;
      decoder.fail("conflicting_fields",
                   std::string(part_fields[column].name) +
                       " differs from an earlier row's; combine one signer's rows at a time");
    };
    if (const std::string_view name = trimmed(text(part_suite));
        !name.empty() && parse_suite(name) != suite_)
      decoder.fail("conflicting_fields",
                   "the row's suite is " + excerpt(name) + ", not that of --suite");
    std::vector<Bytes> keys = decoder.list(part_public_keys);
    keys.push_back(decoder.bytes(part_public_key));
    for (const Bytes& key : keys) {
      if (!key.empty()) agree(part_public_key, to_hex(suites::standard_key(suite_, key)));
    }
    agree(part_key_name, trimmed(text(part_key_name)));
    if (const std::uint32_t version = decoder.number(part_key_version); version != 0)
      agree(part_key_version, std::to_string(version));
    agree(part_dst, text(part_dst));
  }

 private:
  Suite suite_;
  std::map<PartColumn, std::string> said_;
};

// In hex, the result then still fits one row of a file.
constexpr std::size_t max_combined_bytes = max_row_bytes / 4;

bls::MultiSignature part_of(const Record& record, OneSigner& signer) {
  RowResult row;
  RowDecoder decoder(part_fields, record, part_id, row);
  decoder.need(part_message, part_messages);
  decoder.need(part_signature);
  signer.check(record, decoder);
  bls::MultiSignature part{decoder.list(part_messages), decoder.bytes(part_signature)};
  // An empty cell is the empty message, except beside a list of messages.
  Bytes message = decoder.bytes(part_message);
  if (!part.messages.empty() && !message.empty())
    decoder.fail("conflicting_fields", "give message or messages, not both");
  if (part.messages.empty() && decoder.has(part_message))
    part.messages.push_back(std::move(message));
  if (!row.reason.empty()) throw FileError(record.line, printable(row.detail));
  return part;
}

bls::MultiSignature combine_rows(const RowFile& file, Suite suite) {
  std::vector<bls::MultiSignature> parts;
  OneSigner signer(suite);
  std::size_t messages = 0;
  std::size_t bytes = 0;
  for (Record record; file.next(record);) {
    const bls::MultiSignature& part = parts.emplace_back(part_of(record, signer));
    messages += std::max<std::size_t>(part.messages.size(), 1);
    record.check_list_size(messages);
    for (const Bytes& message : part.messages) bytes += message.size();
    if (bytes > max_combined_bytes || part.signature.size() > 1024) {
      throw FileError(record.line, "the limits are " + with_commas(max_combined_bytes) +
                                       " bytes of messages, and 1,024 for a signature");
    }
  }
  if (parts.empty()) throw FileError("there are no rows to combine");
  try {
    return bls::combine(suite, parts);
  } catch (const InputError& error) {
    throw FileError(error.what());
  }
}

ExitStatus combine(const GlobalOptions& global, const CombineOptions& options) {
  const bls::MultiSignature whole = naming_file(options.file, [&] {
    return combine_rows(RowFile(options.file, global.encoding, part_fields), options.suite);
  });
  Json messages = Json::array();
  for (const Bytes& message : whole.messages) messages.push_back(to_hex(message));
  Stream::standard_output().write(json_line({{"suite", suite_alias(options.suite)},
                                             {"messages", std::move(messages)},
                                             {"signature", to_hex(whole.signature)}}));
  return ExitStatus::success;
}

}  // namespace

void add_combine_command(Command program) {
  static CombineOptions options;
  const Command command =
      program.add("combine", combine, options, "Join one signer's signatures into one");
  add_rows_argument(command, options.file, "message (or messages) and signature");
  const auto take_suite = [](Text name) { options.suite = suite_in(name); };
  command.parsed("--suite", "SUITE", take_suite, "The signatures' BLS suite").required();
}

}  // namespace pairgate::cli
