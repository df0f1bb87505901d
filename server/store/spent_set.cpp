// Spending tokens. The table's key decides between two spends of one, whoever makes them.
#include <algorithm>
#include <set>

#include "postgres/array.hpp"
#include "postgres/partition.hpp"
#include "store/schema.hpp"
#include "store/spent_sums.hpp"

namespace pairgate::store {
namespace {

using keys::Mark;
using keys::Standing;
using sql::Database;
using sql::Statement;
// Under one key, and in the order of their tokens.
using Marks = std::span<Mark* const>;

// For a spend that added nothing. `spender` is empty unless the token was spent before.
void judge_unclaimed(Mark& mark, ByteView spender) {
  mark.repeat =
      std::equal(spender.begin(), spender.end(), mark.spender.begin(), mark.spender.end());
  if (mark.repeat) {
    mark.outcome = RedeemOutcome::accepted;
  } else if (mark.is_expired) {
    mark.outcome = RedeemOutcome::expired_key;
  } else {
    mark.outcome = spender.empty() ? RedeemOutcome::suspended : RedeemOutcome::already_spent;
  }
}

void spend_singly(Database& database, std::int64_t key, Marks marks, bool is_open) {
  Statement insert(database,
                   "INSERT INTO spent VALUES (?, ?, ?) ON CONFLICT (key, token) DO NOTHING");
  Statement find(database, "SELECT spender FROM spent WHERE key = ? AND token = ?");
  for (Mark* mark : marks) {
    if (is_open && !mark->is_expired) {
      insert.run(key, mark->token, mark->spender);
      mark->outcome = RedeemOutcome::accepted;
      if (database.changes() == 1) continue;
    }
    judge_unclaimed(*mark, find.bind(key, mark->token).next() ? find.view(0) : ByteView());
  }
}

// The first of the marks that have this token, and those after it.
Marks from_token(Marks marks, ByteView token) {
  const auto is_before = [&](const Mark* mark) {
    return std::lexicographical_compare(mark->token.begin(), mark->token.end(), token.begin(),
                                        token.end());
  };
  return {std::partition_point(marks.begin(), marks.end(), is_before), marks.end()};
}

// An insertion waits for another replica's of the same token. All go in one order, so no two wait
// for each other.
std::set<const Mark*> claim_together(Database& database, std::int64_t key, Marks marks) {
  std::vector<Mark*> claims;
  postgres::Array tokens(postgres::Type::bytes);
  postgres::Array spenders(postgres::Type::bytes);
  for (Mark* mark : marks) {
    if (mark->is_expired || (!claims.empty() && claims.back()->token == mark->token)) continue;
    claims.push_back(mark);
    tokens.add(ByteView(mark->token));
    spenders.add(ByteView(mark->spender));
  }
  Statement added(database,
                  "INSERT INTO " + postgres::partition("spent", key) +
                      " SELECT ?, * FROM unnest(?, ?) ON CONFLICT DO NOTHING RETURNING token");
  std::set<const Mark*> claimed;
  for (added.bind(key, tokens.encoded(), spenders.encoded()); added.next();)
    claimed.insert(from_token(claims, added.view(0)).front());
  return claimed;
}

void spend_together(Database& database, std::int64_t key, Marks marks, bool is_open) {
  const auto claimed = is_open ? claim_together(database, key, marks) : std::set<const Mark*>();
  std::vector<Mark*> rest;
  postgres::Array tokens(postgres::Type::bytes);
  for (Mark* mark : marks) {
    if (claimed.contains(mark)) {
      mark->outcome = RedeemOutcome::accepted;
      continue;
    }
    judge_unclaimed(*mark, {});
    rest.push_back(mark);
    tokens.add(ByteView(mark->token));
  }
  if (rest.empty()) return;
  Statement spent(database, "SELECT token, spender FROM " + postgres::partition("spent", key) +
                                " WHERE key = ? AND token = ANY(?)");
  for (spent.bind(key, tokens.encoded()); spent.next();) {
    const Marks later = from_token(rest, spent.view(0));
    for (Mark* mark : later) {
      if (mark->token != later.front()->token) break;
      judge_unclaimed(*mark, spent.view(1));
    }
  }
}

void spend(Database& database, const token_list::Entry& key, std::vector<Mark*>& marks,
           bool may_spend) {
  const std::optional<KeyRow> row = row_of(database, key);
  if (!row) {
    for (Mark* mark : marks) mark->outcome = RedeemOutcome::suspended;
    return;
  }
  for (Mark* mark : marks) mark->is_expired = mark->is_expired || row->is_closed();
  if (row->standing == Standing::purged) {
    for (Mark* mark : marks) judge_unclaimed(*mark, {});
    return;
  }
  // In the table's order, neighbours share pages. Among spends of one token, the first still wins.
  std::vector<std::pair<Mark*, std::size_t>> arrivals;
  arrivals.reserve(marks.size());
  for (Mark* mark : marks) arrivals.emplace_back(mark, arrivals.size());
  std::ranges::sort(arrivals, [](const auto& a, const auto& b) {
    return std::tie(a.first->token, a.second) < std::tie(b.first->token, b.second);
  });
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = arrivals[i].first;
  (database.dialect() == sql::Dialect::sqlite ? spend_singly : spend_together)(
      database, static_cast<std::int64_t>(key.position), marks,
      may_spend && row->standing == Standing::open);
}

}  // namespace

void write_marks(Database& database, std::span<Mark* const> marks, bool may_spend) {
  const auto is_before = [](const token_list::Entry* a, const token_list::Entry* b) {
    return a != b && std::tie(a->position, a->encoding) < std::tie(b->position, b->encoding);
  };
  std::map<const token_list::Entry*, std::vector<Mark*>, decltype(is_before)> by_key(is_before);
  for (Mark* mark : marks) by_key[mark->key].push_back(mark);
  for (auto& [key, its_marks] : by_key) spend(database, *key, its_marks, may_spend);

  SpentSums added;
  for (const Mark* mark : marks) {
    if (mark->outcome == RedeemOutcome::accepted && !mark->repeat)
      added.add(static_cast<std::int64_t>(mark->key->position), mark->token, mark->spender);
  }
  added.add_to(database);
}

}  // namespace pairgate::store
