#include "toll_rules/admission.hpp"

#include <chrono>

#include "base/packing.hpp"
#include "protocol/hashes.hpp"
#include "telemetry/log.hpp"
#include "toll_rules/handlers.hpp"
#include "toll_store/caller_table.hpp"
#include "toll_store/readers.hpp"
#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {
namespace {

Digest statement_of(const v1::Admission& admission) {
  Bytes serial;
  put_number(serial, admission.serial(), 8);
  return tagged_hash("admission",
                     {view_of(admission.name()), view_of(admission.api_key_digest()), serial});
}

// A plain count would repeat numbers that a setback has lost, so it is lifted to the real time.
std::int64_t serial_after(std::int64_t last) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::max<std::int64_t>(last + 1,
                                std::chrono::floor<std::chrono::microseconds>(now).count());
}

Refusal not_admitted(const std::string& why) {
  return {Code::permission_denied, "NOT_ADMITTED",
          why + ": an operator can admit it with `pairgate-toll readers add NAME --replace`"};
}

bool is_withdrawn(Transaction db, const v1::Admission& admission) {
  const StoredAdmission known = admission_in_books(db, admission.name());
  // Whatever an operator has done since the last setback is later than all that it lost.
  const bool is_settled = known.epoch != 0 && known.epoch == last_recovery(db).epoch;
  if (admission.serial() <= known.serial || is_settled) return true;
  if (db.journal == nullptr) return false;
  const auto entry =
      db.journal->find(JournalEntry::Kind::credential, view_of(admission.api_key_digest()));
  return entry && entry->number != 0;
}

}  // namespace

void note_admission_change(Transaction db, const std::string& reader) {
  save_admission(db, reader,
                 {serial_after(admission_in_books(db, reader).serial), last_recovery(db).epoch});
}

std::optional<v1::Admission> admission_of(Context& context, const std::string& reader) {
  const auto look = [&](Snapshot db) { return admission_in_books(db, reader); };
  StoredAdmission known = context.store.read(look);
  const auto key = known.digest.empty() ? nullptr : context.receipts.key();
  if (!key) return std::nullopt;
  if (known.serial == 0) {  // it was admitted before there were receipts
    known = context.store.write(all_callers, [&](Transaction db) {
      if (look(db).serial == 0) save_admission(db, reader, {serial_after(0), 0});
      return look(db);
    });
  }
  v1::Admission admission;
  admission.set_name(reader);
  admission.set_api_key_digest(text_of(known.digest));
  admission.set_serial(known.serial);
  admission.set_signature(key->sign(statement_of(admission)));
  return admission;
}

v1::ReadmitResponse readmit(Context& context, const v1::ReadmitRequest& request) {
  const v1::Admission& admission = request.admission();
  const std::string& name = admission.name();
  check_caller_name(name);
  StoredCaller caller{name, v1::ROLE_READER};
  Digest& digest = caller.credential.digest;
  require(admission.api_key_digest().size() == digest.size(), "a key's digest has 32 bytes");
  std::copy_n(admission.api_key_digest().begin(), digest.size(), digest.begin());
  const auto key = context.receipts.required_key();
  if (!key || !key->has_signed(statement_of(admission), admission.signature()))
    throw not_admitted("this reader's receipt is not from this toll");

  const bool is_back = context.store.write(all_callers, [&](Transaction db) {
    const StoredAdmission known = admission_in_books(db, name);
    if (std::ranges::equal(known.digest, digest)) return false;
    if (is_withdrawn(db, admission))
      throw not_admitted("this reader was removed, or its key was replaced");
    for (const StoredCaller& other : callers_like(db, caller)) {
      if (other.name != name || other.role != v1::ROLE_READER)
        throw not_admitted("this reader's name or key is another caller's");
    }
    save_caller(db, caller);
    add_reader(db, name);
    save_admission(db, name, {admission.serial(), 0});
    report(db, {v1::FINDING_KIND_READER, name, 0, 1, "by its receipt"}, context.clock());
    return true;
  });
  context.hooks.reload_callers();
  if (is_back) {
    telemetry::log(telemetry::Level::warning, "a reader is admitted again, by its receipt",
                   {{"reader", name}});
  }
  return {};
}

}  // namespace pairgate::toll::backend
