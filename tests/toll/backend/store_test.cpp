#include "server_process/server_process.hpp"
#include "support/catch.hpp"
#include "toll_store/folder_store.hpp"
#include "toll_store/readers.hpp"

namespace pairgate::toll::backend {
namespace {

struct EmptyStore {
  bool has_reader(const char* name) {
    return store.read([&](Snapshot db) { return find_reader(db, name).has_value(); });
  }

  pairgate::test::ScratchFolder folder;
  FolderStore store{folder.path()};
};

TEST_CASE_METHOD(EmptyStore, "a write whose scope is too narrow is undone, and run again") {
  int runs = 0;
  store.write({{Subject::reader, "first"}}, [&](Transaction db) {
    add_reader(db, ++runs == 1 ? "first" : "second");
    db.need_everything();
  });
  CHECK(runs == 2);
  CHECK_FALSE(has_reader("first"));
  CHECK(has_reader("second"));
}

TEST_CASE_METHOD(EmptyStore, "an attempt that fails undoes itself, and those inside it") {
  store.write(everything, [](Transaction db) {
    const auto add = [&](const char* name, bool is_kept) {
      db.attempt([&] {
        add_reader(db, name);
        return is_kept;
      });
    };
    add("kept", true);
    add("dropped", false);
    db.attempt([&] {
      add("inner", true);
      return false;
    });
  });
  CHECK(has_reader("kept"));
  CHECK_FALSE(has_reader("dropped"));
  CHECK_FALSE(has_reader("inner"));
}

}  // namespace
}  // namespace pairgate::toll::backend
