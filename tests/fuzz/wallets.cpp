// A wallet's file, and what goes into it: tokens, the list of token keys, and a seed.

#include "harness.hpp"
#include "holder/file.hpp"
#include "pairgate/bls.hpp"
#include "pairgate/wallet.hpp"
#include "wire/tuning.hpp"

namespace pairgate::fuzz {
namespace {

using std::chrono::days;
using token_list::KeyList;

constexpr std::chrono::sys_seconds today{days(23'000)};

const bls::SecretKey& list_key() {
  static const auto key = bls::SecretKey::derive(token_list::signing_suite, Bytes(32, 9));
  return key;
}

void sign_list(KeyList& list) {
  list.accept(list_key().sign(list.statement(), token_list::signing_dst));
}

Bytes entry_of_version(std::uint8_t version) {
  const auto start = today + days(2 * version - 4);
  return token_list::encode({"tickets", version, std::string(suite_id(Suite::g1_basic)), "",
                             Bytes(96, version), Bytes(48, version), start - days(1), start,
                             start + days(2), start + days(5), 100});
}

const KeyList& known_list() {
  static const KeyList list = [] {
    KeyList made(list_key().public_key());
    made.append(entry_of_version(1));
    made.append(entry_of_version(2));
    sign_list(made);
    return made;
  }();
  return list;
}

const Bytes& known_wallet() {
  static const Bytes content = [] {
    {
      holder::File file(saved({}), true, holder::Seed(Bytes(holder::Seed::size, 10)));
      file.save_list(known_list(), today);
      for (const token_list::EntryPtr& entry : known_list().entries()) {
        file.complete(*entry, {0, 2}, holder::drafts_of(file.seed(), entry->key, 0, 2),
                      std::vector<Bytes>(2, Bytes(48, 11)), TokenState::ready);
      }
    }
    // Small pages leave less empty room to mutate.
    sql::open_sqlite(scratch_file()).execute("PRAGMA page_size = 512; VACUUM");
    // Pages with no checksum, so that a changed one reaches the code that reads it.
    Bytes pages = content_of(scratch_file());
    for (auto end = pages.begin(); end != pages.end();) std::fill_n((end += 512) - 8, 8, 0);
    return pages;
  }();
  return content;
}

const std::filesystem::path& saved_wallet(ByteView content) {
  for (const char* suffix : {"-journal", "-wal", "-shm"})
    std::filesystem::remove(scratch_file().string() + suffix);
  return saved(content);
}

// Each call may find the wallet damaged, and may fail in no other way. Returns how many tokens it
// handed out.
std::size_t use_wallet() {
  std::size_t taken = 0;
  refuses<WalletError>([&] {
    Wallet opened(scratch_file(), {false, [](const Balance&) {}, [] { return today; }});
    refuses<WalletError>([&] { holder::Seed::parse(opened.seed()); });
    refuses<WalletError>([&] {
      const TokenKeyList list = opened.token_keys();
      require(list.keys.empty() || list.head == known_list().published().head,
              "a wallet never shows a changed list");
    });
    refuses<WalletError>([&] {
      std::size_t seen = 0;
      opened.for_each([&](const Token&, TokenState, const TokenKey&) {
        require(++seen < 10'000, "a wallet's tokens come to an end");
      });
    });
    refuses<WalletError>([&] { opened.balance(); });
    taken = opened.take_many("tickets", 100).size();
  });
  return taken;
}

bool check_wallet_file(ByteView input) {
  saved_wallet(input);
  return use_wallet() > 0;
}

// Changes cells through SQLite, so that the file is sound and its content is not.
bool check_wallet_cells(ByteView input) {
  static const std::vector<std::pair<std::string, std::vector<std::string>>> tables{
      {"wallet", {"seed", "restoring", "list_key", "list_signature", "list_time"}},
      {"keys", {"position", "name", "version", "warn_time", "expire_time", "entry"}},
      {"tokens", {"id", "key", "number", "state", "message", "signature"}}};
  {
    sql::Database database = sql::open_sqlite(saved_wallet(known_wallet()));
    database.execute("PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON");
    for (int edits = 0; edits < 4 && !input.empty(); ++edits) {
      const auto& [table, columns] = tables[take_number(input) % tables.size()];
      const std::string& column = columns[take_number(input) % columns.size()];
      const auto row = static_cast<std::int64_t>(take_number(input) % 5);
      const std::uint64_t kind = take_number(input) % 4;
      ByteView value = take_field(input);
      std::string sql = (kind == 0 ? "DELETE FROM " : "UPDATE ") + table;
      sql.append(kind == 0 ? " WHERE ?1 NOT NULL AND" : " SET " + column + " = ?1 WHERE");
      refuses<sql::Error>([&] {
        sql::Statement edit(database, (sql + " rowid = ?2").c_str());
        if (kind <= 1) edit.run(value, row);
        if (kind == 2) edit.run(text_in(value), row);
        if (kind == 3) edit.run(static_cast<std::int64_t>(take_number(value, 8)), row);
      });
    }
  }
  const std::size_t taken = use_wallet();
  refuses<WalletError>([&] {
    holder::File file(scratch_file(), false, std::nullopt);
    require(taken == 0 || file.take("tickets", 100, TokenState::ready, today).empty(),
            "no token is handed out twice");
  });
  return taken > 0;
}

bool check_list(ByteView input) {
  return !refuses<KeyListError>([&] {
    const TokenKeyList list = KeyList::decode(input).published();
    require(list.keys.empty() || list.head == known_list().published().head,
            "a changed list is refused");
  });
}

// An entry that the server would sign.
bool check_list_entry(ByteView input) {
  KeyList list = known_list();
  if (refuses<KeyListError>([&] { list.append(joined({}, input)); })) return false;
  const TokenKey& added = list.entries().back()->key;
  require(list.find(added.key_name, added.key_version) == list.entries().back(),
          "a name and a version find one entry");
  for (const token_list::EntryPtr& earlier : known_list().versions(added.key_name))
    require(earlier->key.end_time <= added.start_time, "no two versions issue at once");
  sign_list(list);
  require(KeyList::decode(list.published().encoding).published().head == list.published().head,
          "a list survives being written");
  return true;
}

bool check_token(ByteView input) {
  const std::optional<Token> decoded = Token::decode(input);
  require(!decoded || text_in(decoded->encode()) == text_in(input), "a token has one encoding");
  const std::optional<Token> token = decoded ? decoded : Token::parse(text_in(input));
  require(!token || Token::parse(token->text()) == token, "a token survives being written");
  return token.has_value();
}

bool check_head_text(ByteView input) {
  token_list::Head head;
  if (refuses<std::invalid_argument>([&] { head = token_list::Head::parse(text_in(input)); }))
    return false;
  require(token_list::Head::parse(head.text()).text() == head.text(),
          "a head survives being written");
  if (refuses<KeyListError>([&] { known_list().check_head(head); })) return false;
  KeyList start(known_list().list_key());
  for (std::size_t i = 0; i < head.size; ++i) start.append(known_list().entries().at(i)->encoding);
  require(head.text() == start.head() || head.text() == KeyList({}).head(),
          "only the head of a list's start passes");
  return true;
}

bool check_seed(ByteView input) {
  const holder::Seed known(Bytes(holder::Seed::size, 10));
  const TokenKey& key = known_list().entries()[0]->key;
  if (const auto index = holder::index_in(known, key, input)) {
    require(text_in(holder::request_id(known, key, *index)) == text_in(input),
            "an index has one id");
    return true;
  }
  return !refuses<std::invalid_argument>(
      [&] { require(holder::Seed::parse(text_in(input)) == known, "a mistyped seed is refused"); });
}

}  // namespace

Target wallets() {
  wire::silence_grpc_log();
  const Token token{"tickets", 1, Bytes(32, 12), Bytes(48, 11)};
  const holder::Seed seed(Bytes(holder::Seed::size, 10));
  return {{"file", check_wallet_file, {known_wallet()}},
          {"cells", check_wallet_cells, {{2, 3, 1, 3, 1, 1}, {1, 4, 0, 3, 1, 0}}},
          {"list", check_list, {known_list().published().encoding}},
          {"entry", check_list_entry, {entry_of_version(3)}},
          {"head", check_head_text, {to_bytes(known_list().head())}},
          {"token", check_token, {token.encode(), to_bytes(" 0x" + token.text())}},
          {"seed",
           check_seed,
           {to_bytes(seed.text()), holder::request_id(seed, known_list().entries()[0]->key, 5)}}};
}

}  // namespace pairgate::fuzz
