pairgate_part(toll_store
  SOURCES file_sightings.cpp folder_store.cpp partition_sightings.cpp postgres_schema.cpp
          postgres_store.cpp transfer.cpp
  USES pairgate_callers pairgate_deployment pairgate_protocol pairgate_sqlite)
