// Version 1 of the corpus file. Each row is one that `pairgate verify` reads. The first also gives
// the version and the recipe, and each has a check that ties it to the recipe and to its place.
#include <fmt/format.h>

#include <array>

#include "base/files.hpp"
#include "base/hex.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/input/json_reader.hpp"
#include "load/corpus.hpp"
#include "openssl/sha256.hpp"

namespace pairgate::load {
namespace {

using cmdline::FileError;

constexpr int format_version = 1;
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

Bytes check_of(const Recipe& recipe, std::size_t index, const CorpusItem& item) {
  const std::string text =
      fmt::format("{} {} {} {} {} {} {} {}", shape_name(recipe.shape), recipe.seed, recipe.size,
                  suite_alias(recipe.suite), index, to_hex(item.public_key), to_hex(item.message),
                  to_hex(item.signature));
  const auto digest = openssl::Sha256().add(view_of(text)).finish();
  return {digest.begin(), digest.begin() + check_bytes};
}

FileError damaged(std::uint64_t line, const std::string& cause) {
  return {line, "the corpus is damaged: " + cause + "; delete it to have it made again"};
}

std::string_view cell(const cmdline::Record& row, Column column) {
  return trimmed(row.values[column].text);
}

template <class T>
T required(const cmdline::Record& row, Column column, const std::optional<T>& value) {
  if (!value) throw damaged(row.line, std::string(fields[column].name) + " is missing or wrong");
  return *value;
}

Bytes hex_cell(const cmdline::Record& row, Column column) {
  Bytes bytes;
  const bool is_hex = cmdline::read_hex_field(cell(row, column), bytes).empty() && !bytes.empty();
  return required(row, column, is_hex ? std::optional(bytes) : std::nullopt);
}

Recipe recipe_of(const cmdline::Record& row) {
  if (cell(row, version).empty()) {
    throw FileError(row.line,
                    "the first row has no corpus_version, so this is not a corpus as pairgate load "
                    "saved it; name a new file to have one made");
  }
  if (cell(row, version) != std::to_string(format_version)) {
    throw FileError(row.line, "the corpus has version " + excerpt(cell(row, version)) +
                                  ", but this release reads only " +
                                  std::to_string(format_version));
  }
  auto count = whole_number(cell(row, size));
  if (count == 0U || count > max_corpus_size) count.reset();
  return {required(row, shape, parse_shape(cell(row, shape))),
          required(row, suite, parse_suite(cell(row, suite))),
          required(row, seed, whole_number(cell(row, seed))), required(row, size, count)};
}

Corpus read_rows(cmdline::RecordReader& rows) {
  cmdline::Record row;
  if (!rows.next(row)) throw FileError("the file is empty; delete it to have a corpus made");
  Corpus corpus{recipe_of(row), {}};
  const std::string all = with_commas(corpus.recipe.size) + " rows";
  do {
    if (corpus.items.size() == corpus.recipe.size)
      throw damaged(row.line, "it goes on after its " + all);
    CorpusItem item{hex_cell(row, public_key), hex_cell(row, message), hex_cell(row, signature)};
    if (parse_suite(cell(row, suite)) != corpus.recipe.suite ||
        hex_cell(row, check) != check_of(corpus.recipe, corpus.items.size(), item))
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
  Json row{{"corpus_version", format_version},
           {"shape", shape_name(recipe.shape)},
           {"seed", recipe.seed},
           {"corpus_size", recipe.size}};
  std::string text;
  for (std::size_t i = 0; i < corpus.items.size(); ++i) {
    const CorpusItem& item = corpus.items[i];
    row["suite"] = suite_alias(recipe.suite);
    row["public_key"] = to_hex(item.public_key);
    row["message"] = to_hex(item.message);
    row["signature"] = to_hex(item.signature);
    row["check"] = to_hex(check_of(recipe, i, item));
    text += json_line(row);
    row.clear();
  }
  write_private(path, text, Existing::refuse);
}

Corpus read_corpus(const std::string& path) {
  return cmdline::naming_file(path, [&] {
    cmdline::FileSource source(path);
    cmdline::TextInput text(source);
    return read_rows(*cmdline::read_json(text, fields));
  });
}

}  // namespace pairgate::load
