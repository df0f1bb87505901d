#include "holder/issuing.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace pairgate::holder {
namespace {

using Code = ServiceError::Code;

constexpr std::size_t request_tokens = 1024;
constexpr int most_catch_ups = 8;
// How far this clock and the server's may differ. Beyond it, the server has no say in which key is
// used.
constexpr std::chrono::minutes clock_slack{5};

std::string about(const TokenKey& key) {
  return "version " + std::to_string(key.key_version) + " of \"" + key.key_name + '"';
}

bool has_reason(const ServiceError& error, std::initializer_list<std::string_view> reasons) {
  return std::find(reasons.begin(), reasons.end(), error.reason()) != reasons.end();
}

bool key_is_gone(const ServiceError& error) {
  return has_reason(error, {"KEY_EXPIRED", "KEY_DESTROYED", "KEY_LOST"});
}

// The server looks in its record before it gives these.
bool is_not_on_record(const ServiceError& error) {
  return has_reason(error, {"QUOTA_EXCEEDED", "CAP_REACHED", "NOT_ISSUING"});
}

bool is_out_of_service(const ServiceError& error) {
  return has_reason(error, {"KEY_DISABLED", "KEY_CORRUPT", "NOT_GRANTED"});
}

// Whether this one attempt may have been charged.
bool is_in_doubt(const ServiceError& error) {
  return error.reason().empty() || error.code() == Code::unavailable ||
         error.code() == Code::internal;
}

blind::PublicKey blinding_key(const TokenKey& key) {
  const std::optional<Suite> suite = parse_suite(key.suite);
  if (!suite) throw KeyListError(about(key) + " is in a suite that needs a newer release");
  return {*suite, key.dst, key.public_key, key.unblinding_key};
}

std::vector<Bytes> blinded(const TokenKey& key, const blind::Drafts& drafts) {
  const blind::PublicKey public_key = blinding_key(key);
  try {
    return blind::scheme(public_key.suite).blind(public_key, drafts);
  } catch (const std::invalid_argument& fault) {
    throw KeyListError(about(key) + " is unsound: " + fault.what());
  }
}

token_list::KeyList updated_list(File& file, const Issuer& issuer, sys_seconds now) {
  token_list::KeyList list = issuer.newer_list(file.list());
  file.save_list(list, now);
  return list;
}

}  // namespace

Issuing::Issuing(File& file, const Issuer& issuer, const Clock& clock)
    : file_(file),
      issuer_(issuer),
      clock_(clock),
      lock_(file.lock([&] { issuer.check_deadline(); })),
      seed_(file.seed()),
      list_(updated_list(file, issuer, clock())) {}

std::size_t Issuing::issue(std::string_view name, std::size_t count) {
  if (list_.versions(name).empty()) {
    throw ServiceError(Code::not_found, "KEY_NOT_FOUND",
                       "the server lists no token key named \"" + ascii_prefix(name, 400) + '"');
  }
  if (file_.is_restoring()) restore();
  std::size_t gained = file_.open_order(name, clock_());
  for (const token_list::EntryPtr& key : list_.versions(name)) gained += resume(*key);
  gained = fill(name, count, gained);
  file_.close_order(name);
  return gained;
}

std::size_t Issuing::resume(const Entry& key) {
  const Request pending = file_.progress(key).next;
  if (pending.count == 0) return 0;
  try {
    return fetch(key, pending, Sent::perhaps);
  } catch (const ServiceError& error) {
    // An old key that is out of service must not hold up its successor.
    const bool can_wait = is_out_of_service(error) && clock_() >= key.key.end_time;
    if (can_wait || key_is_gone(error) || is_not_on_record(error)) return 0;
    throw;
  }
}

std::size_t Issuing::fill(std::string_view name, std::size_t count, std::size_t gained) {
  const Entry* closed = nullptr;
  const Entry* served = nullptr;
  while (gained < count) {
    const Entry& key = choose(name, closed);
    const Request request{file_.progress(key).next.first, std::min(count - gained, request_tokens)};
    try {
      gained += fetch(key, request, Sent::never);
      served = &key;
    } catch (const ServiceError& error) {
      const bool has_just_ended =
          error.reason() == "NOT_ISSUING" && key.key.end_time <= clock_() + clock_slack;
      if (!has_just_ended || closed != nullptr) throw;
      closed = &key;
    }
  }
  // By both clocks, this key has started.
  if (served) file_.drop_tokens_expired_by(served->key.start_time - clock_slack);
  return gained;
}

const Entry& Issuing::choose(std::string_view name, const Entry* closed) const {
  const sys_seconds now = clock_();
  const std::span<const token_list::EntryPtr> versions = list_.versions(name);
  for (const token_list::EntryPtr& entry : versions) {
    const TokenKey& key = entry->key;
    if (entry.get() == closed || now >= key.end_time || now < key.start_time - clock_slack)
      continue;
    // Its announce_time is only the server's word.
    if (entry != versions.front() && file_.progress(*entry).missing_time >
                                         key.start_time - token_list::least_notice + clock_slack) {
      throw KeyListError(about(key) +
                         " was not announced ahead: this wallet saw the list without it "
                         "less than an hour before its start");
    }
    return *entry;
  }
  throw ServiceError(
      Code::failed_precondition, "NOT_ISSUING",
      "no version of \"" + ascii_prefix(name, 400) +
          "\" issues now, by this machine's clock; the list of token keys has their windows");
}

std::size_t Issuing::fetch(const Entry& key, Request request, Sent sent) {
  const blind::Drafts drafts = drafts_of(seed_, key.key, request.first, request.count);
  const std::vector<Bytes> messages = blinded(key.key, drafts);
  if (sent == Sent::never) file_.set_pending(key, request.count);

  int attempts = 0;
  const auto is_first = [&] { return sent == Sent::never && attempts <= 1; };
  IssueReply reply;
  try {
    reply = issuer_.issue(key.key, request_id(seed_, key.key, request.first), messages, attempts);
  } catch (const ServiceError& error) {
    const bool is_taken = error.reason() == "REQUEST_ID_REUSED";
    if (is_taken || key_is_gone(error) || is_not_on_record(error) ||
        (is_first() && (attempts == 0 || !is_in_doubt(error))))
      file_.set_pending(key, 0);
    if (!is_taken) throw;
    catch_up();
    return 0;
  }
  if (reply.repeat && is_first()) {
    keep(key, request, drafts, reply, TokenState::possibly_spent);
    catch_up();
    return 0;
  }
  keep(key, request, drafts, reply, TokenState::ready);
  return request.count;
}

// A copy of this wallet has used indices that this one took to be free.
void Issuing::catch_up() {
  if (++catch_ups_ > most_catch_ups)
    throw issuer_.bad_response("keeps saying that another wallet uses this one's seed");
  restore();
}

void Issuing::restore() {
  file_.set_restoring(true);
  bool is_whole = true;
  for (const Issuance& issuance : issuer_.issuances()) {
    const token_list::EntryPtr key = list_.find(issuance.key_name, issuance.key_version);
    const auto first = key ? index_in(seed_, key->key, issuance.request_id) : std::nullopt;
    if (!first) continue;
    if (issuance.count == 0 || issuance.count > token_list::max_issue_count)
      throw issuer_.bad_response("has a record of an impossible request");
    const Request request{*first, issuance.count};
    if (!file_.has_tokens(*key, request)) is_whole = replay(*key, request) && is_whole;
  }
  file_.set_restoring(!is_whole);
}

bool Issuing::replay(const Entry& key, Request request) {
  const blind::Drafts drafts = drafts_of(seed_, key.key, request.first, request.count);
  const bool is_own = file_.progress(key).next == request;
  try {
    int attempts = 0;
    keep(key, request, drafts,
         issuer_.issue(key.key, request_id(seed_, key.key, request.first), blinded(key.key, drafts),
                       attempts),
         is_own ? TokenState::ready : TokenState::possibly_spent);
    return true;
  } catch (const ServiceError& error) {
    if (!key_is_gone(error) && !is_out_of_service(error)) throw;
    file_.complete(key, request, {}, {}, TokenState::possibly_spent);
    return key_is_gone(error);
  }
}

void Issuing::keep(const Entry& key, Request request, const blind::Drafts& drafts,
                   const IssueReply& reply, TokenState state) {
  const blind::PublicKey public_key = blinding_key(key.key);
  const std::vector<ByteView> replies(reply.blind_signatures.begin(), reply.blind_signatures.end());
  try {
    file_.complete(key, request, drafts,
                   blind::scheme(public_key.suite).finish(public_key, drafts, replies), state);
  } catch (const blind::BadValue& fault) {
    throw issuer_.bad_response("gave a signature that " + std::string(fault.what()) +
                               ", at index " + std::to_string(fault.index()) + "; none was kept");
  }
}

}  // namespace pairgate::holder
