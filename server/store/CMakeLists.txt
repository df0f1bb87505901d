pairgate_part(store
  SOURCES backup.cpp caller_tables.cpp key_tables.cpp ledger_tables.cpp list_table.cpp schema.cpp
          store.cpp
  USES pairgate_callers pairgate_keys pairgate_storage)
