pairgate_part(store
  SOURCES backup.cpp change_log.cpp failures.cpp key_tables.cpp ledger_tables.cpp
          list_table.cpp postgres_schema.cpp postgres_store.cpp schema.cpp spent_set.cpp
          sqlite_store.cpp transfer.cpp
          damage_note.cpp mending.cpp scan.cpp scrub.cpp setbacks.cpp soundness.cpp spent_sums.cpp
          sqlite_file.cpp
          caller_keeper.cpp caller_merge.cpp caller_roll.cpp caller_rows.cpp caller_tags.cpp
          copies.cpp merge.cpp merge_ledger.cpp restore.cpp salvage.cpp
  EXPORTS backup.hpp caller_tables.hpp merge.hpp merge_ledger.hpp restore.hpp salvage.hpp
          failures.hpp scan.hpp schema.hpp scrub.hpp setbacks.hpp soundness.hpp store.hpp
          spent_sums.hpp
  USES pairgate_callers pairgate_deployment pairgate_keys pairgate_openssl pairgate_progress)
target_link_libraries(pairgate_store PRIVATE pairgate_telemetry)
