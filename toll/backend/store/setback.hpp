// What is done to the books when they, or a period's sightings, have gone back in time.
#pragma once

#include "toll_store/recovery.hpp"

namespace pairgate::toll::backend {

struct Setback {
  enum class Loss {
    books,      // which were found to have gone back
    unseen,     // the books too, by the operator's word
    sightings,  // and nothing else
  };

  Loss loss = Loss::books;
  std::string cause{};                    // a clause
  std::int64_t reached_milliseconds = 0;  // for the operator to give, if it is known
};

// Begins a recovery. If the books have gone back, it also holds the operators' credentials and
// applies the journal, so the callers must then be loaded again.
void take_setback(Transaction db, const Setback& setback, Seconds now);

// Withdraws again what this machine's journal has. It can be repeated.
void apply_journal(Transaction db, Seconds now);

// Whether the journal has had every withdrawal since the books were as they now are.
bool has_whole_journal(Snapshot db, Journal* journal);
// Makes that true from now on.
void adopt_journal(Transaction db);

// The machine's own, which the audit log has too, whatever a trial sets the toll's clock to.
std::int64_t real_milliseconds();

}  // namespace pairgate::toll::backend
