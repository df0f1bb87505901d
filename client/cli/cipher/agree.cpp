// `pairgate agree`.
#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/cipher/key_files.hpp"
#include "cmdline/input/byte_source.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/agreement.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t max_exchanged_digits = 64 << 10;

struct AgreeOptions {
  std::string key_file;
  std::string peer;
  std::string context;
  std::string out_file;
  bool force = false;
};

// It reads no further than the line's end, so the stream can carry the parties' own data next.
Bytes exchange_lines(FileSource& peer, ByteView ours, const std::string& what) {
  Stream::standard_output().write(to_hex(ours) + '\n');
  std::string line;
  for (char c = 0; line.size() <= max_exchanged_digits && peer.read({&c, 1}) == 1; line += c) {
    if (c == '\n' && !trimmed(line).empty()) break;
  }
  if (trimmed(line).empty()) throw AgreementError("the input ended before the peer's " + what);
  return hex_of<AgreementError>("the peer's " + what, line);
}

ExitStatus agree(const GlobalOptions& global, const AgreeOptions& options) {
  if (options.key_file == "-" || options.out_file == "-")
    throw std::invalid_argument("standard input and output carry the exchange, so name files");
  agreement::Party party(read_key<ibe::IdentityKey>(global, options.key_file), options.peer,
                         view_of(options.context));
  OutputFile out(options.out_file, OutputFile::Readers::owner, options.force);
  FileSource peer("-");
  const Bytes confirmation = party.confirmation(exchange_lines(peer, party.offer(), "offer"));
  write_key(out, party.session_key(exchange_lines(peer, confirmation, "confirmation")));
  return ExitStatus::success;
}

}  // namespace

void add_agree_command(Command program) {
  static AgreeOptions options;
  const Command command =
      program.add("agree", agree, options, "Agree on a session key with another identity");
  command.text("--key-file", "FILE", options.key_file, "From `ibe extract` on an agree key")
      .required();
  command.text("--peer", "TEXT", options.peer, "The other party's identity").required();
  command.text("--context", "TEXT", options.context, "Text that both must give");
  command
      .output(options.out_file, options.force,
              "Where to keep the key, once the peer has confirmed it")
      .required();
  command.footer(
      "Each party writes two lines to standard output, and reads the other's from\nstandard "
      "input.");
}

}  // namespace pairgate::cli
