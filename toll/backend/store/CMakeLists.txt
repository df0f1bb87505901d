find_package(absl CONFIG REQUIRED)

pairgate_part(toll_store
  SOURCES backup.cpp checks.cpp copies.cpp setback.cpp
          bills.cpp caller_table.cpp cases.cpp file_sightings.cpp folder_store.cpp ledger.cpp
          journal.cpp recovery.cpp
          partition_sightings.cpp periods.cpp postgres_schema.cpp postgres_store.cpp readers.cpp receipts.cpp
          sqlite_schema.cpp store.cpp transfer.cpp vehicles.cpp
  EXPORTS backup.hpp checks.hpp setback.hpp
          bills.hpp caller_table.hpp cases.hpp folder_store.hpp ledger.hpp periods.hpp
          journal.hpp recovery.hpp
          postgres_store.hpp readers.hpp receipts.hpp sightings.hpp store.hpp transfer.hpp vehicles.hpp
  USES pairgate_callers pairgate_protocol)
# Private, so that the rules cannot include SQL's headers.
target_link_libraries(pairgate_toll_store PRIVATE pairgate_deployment pairgate_postgres
                      pairgate_openssl pairgate_progress pairgate_sqlite pairgate_telemetry absl::cleanup)
