#pragma once

#include <filesystem>
#include <stdexcept>
#include <utility>
#include <vector>

#include "progress/progress.hpp"

namespace pairgate::test {

// One process, which writes notes. A setback's handler adds the note -1.
struct Watcher {
  Watcher(sql::Database opened, const std::filesystem::path& state, const Bytes& origin = {})
      : database(std::move(opened)),
        progress(database.dialect(), state,
                 {[origin](sql::Database& /*database*/) { return origin; },
                  [this](sql::Database& within, const progress::Setback& /*setback*/) {
                    if (handler_fails) throw std::runtime_error("the handler failed");
                    within.run("INSERT INTO notes VALUES (-1)");
                  },
                  [this](const progress::Setback& setback) { setbacks.push_back(setback); }}) {}

  void write() {
    progress.transact(database, sql::Access::shared_write,
                      [](sql::Database& within) { within.run("INSERT INTO notes VALUES (1)"); });
  }

  // How many setbacks it has dealt with by then.
  std::size_t check() {
    progress.check(database);
    return setbacks.size();
  }

  bool reads_a_setback() {
    const auto row = progress.checked_row(database, "SELECT min(note) FROM notes");
    return row && row->integer(0) == -1;
  }

  std::int64_t handled() { return database.integer("SELECT count(*) FROM notes WHERE note = -1"); }

  sql::Database database;
  progress::Progress progress;
  std::vector<progress::Setback> setbacks;
  bool handler_fails = false;
};

}  // namespace pairgate::test
