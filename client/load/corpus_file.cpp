// Version 1 of the corpus file. Each row is one that `pairgate verify` reads. The first also gives
// the version and the recipe, and each has a check that ties it to the recipe and to its place.
#include <array>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/input/json_reader.hpp"
#include "load/corpus.hpp"
#include "load/digest.hpp"
#include "load/numbers.hpp"

namespace pairgate::load {
namespace {

using cmdline::FileError;

constexpr std::string_view format_version = "1";
constexpr std::size_t check_bytes = 8;

enum Column : std::size_t {
  version,
  shape,
  seed,
  size,
  suite,
  public_key,
  message,
  signature,
  check
};

constexpr auto fields = std::to_array<cmdline::Field>({
    {"corpus_version", "", "corpus_version"},
    {"shape", "", ""},
    {"seed", "", ""},
    {"corpus_size", "", ""},
    {"suite", "", ""},
    {"public_key", "", "public_key"},
    {"message", "", "message"},
    {"signature", "", "signature"},
    {"check", "", ""},
});

std::string hex(ByteView bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : bytes) text.append({digits[byte >> 4], digits[byte & 15]});
  return text;
}

Bytes check_of(const Recipe& recipe, std::size_t index, const CorpusItem& item) {
  Bytes digest = sha256(std::string(shape_name(recipe.shape)) + ' ' + std::to_string(recipe.seed) +
                        ' ' + std::to_string(recipe.size) + ' ' +
                        std::string(suite_alias(recipe.suite)) + ' ' + std::to_string(index) + ' ' +
                        hex(item.public_key) + ' ' + hex(item.message) + ' ' + hex(item.signature));
  digest.resize(check_bytes);
  return digest;
}

std::string member(Column column, std::string_view json) {
  return '"' + std::string(fields[column].name) + "\":" + std::string(json);
}

std::string text_member(Column column, std::string_view text) {
  return member(column, '"' + std::string(text) + '"');
}

FileError damaged(std::uint64_t line, const std::string& cause) {
  return {line, "the corpus is damaged: " + cause + "; delete it to have it made again"};
}

std::string_view text_of(const cmdline::Record& row, Column column) {
  return trimmed(row.values[column].text);
}

template <class T>
T required(const cmdline::Record& row, Column column, const std::optional<T>& value) {
  if (!value) throw damaged(row.line, std::string(fields[column].name) + " is missing or wrong");
  return *value;
}

Bytes bytes_of(const cmdline::Record& row, Column column) {
  Bytes bytes;
  const bool is_hex =
      cmdline::read_hex_field(text_of(row, column), bytes).empty() && !bytes.empty();
  return required(row, column, is_hex ? std::optional(bytes) : std::nullopt);
}

Recipe recipe_of(const cmdline::Record& row) {
  if (text_of(row, version).empty()) {
    throw FileError(row.line,
                    "the first row has no corpus_version, so this is not a corpus as pairgate load "
                    "saved it; name a new file to have one made");
  }
  if (text_of(row, version) != format_version) {
    throw FileError(row.line, "the corpus has version " + excerpt(text_of(row, version)) +
                                  ", but this release reads only " + std::string(format_version));
  }
  return {required(row, shape, parse_shape(text_of(row, shape))),
          required(row, suite, parse_suite(text_of(row, suite))),
          static_cast<std::uint32_t>(
              required(row, seed, parse_whole(text_of(row, seed), 0, UINT32_MAX))),
          required(row, size, parse_whole(text_of(row, size), 1, max_corpus_size))};
}

Corpus read_rows(cmdline::RecordReader& rows) {
  cmdline::Record row;
  if (!rows.next(row)) throw FileError("the file is empty; delete it to have a corpus made");
  Corpus corpus{recipe_of(row), {}};
  const std::string all = with_commas(corpus.recipe.size) + " rows";
  do {
    if (corpus.items.size() == corpus.recipe.size)
      throw damaged(row.line, "it goes on after its " + all);
    CorpusItem item{bytes_of(row, public_key), bytes_of(row, message), bytes_of(row, signature)};
    if (parse_suite(text_of(row, suite)) != corpus.recipe.suite ||
        bytes_of(row, check) != check_of(corpus.recipe, corpus.items.size(), item))
      throw damaged(row.line, "this row was changed or moved");
    corpus.items.push_back(std::move(item));
  } while (rows.next(row));
  if (corpus.items.size() < corpus.recipe.size) {
    throw damaged(row.line, "it ends after " + with_commas(corpus.items.size()) + " of its " + all);
  }
  return corpus;
}

}  // namespace

void save_corpus(const Corpus& corpus, const std::string& path) {
  const Recipe& recipe = corpus.recipe;
  std::string text = '{' + member(version, format_version) + ',' +
                     text_member(shape, shape_name(recipe.shape)) + ',' +
                     member(seed, std::to_string(recipe.seed)) + ',' +
                     member(size, std::to_string(recipe.size)) + ',';
  for (std::size_t i = 0; i < corpus.items.size(); ++i) {
    const CorpusItem& item = corpus.items[i];
    if (i > 0) text += '{';
    text += text_member(suite, suite_alias(recipe.suite)) + ',' +
            text_member(public_key, hex(item.public_key)) + ',' +
            text_member(message, hex(item.message)) + ',' +
            text_member(signature, hex(item.signature)) + ',' +
            text_member(check, hex(check_of(recipe, i, item))) + "}\n";
  }
  write_private(path, text, Existing::refuse);
}

Corpus read_corpus(const std::string& path) {
  try {
    cmdline::FileSource source(path);
    cmdline::TextInput text(source);
    return read_rows(*cmdline::read_json(text, fields));
  } catch (const FileError& error) {
    throw FileError(path + ": " + error.what());
  }
}

}  // namespace pairgate::load
