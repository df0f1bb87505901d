# The work is done in the libraries and the databases.
add_compile_options(-O0)

pairgate_test(store_test POSTGRES only
  SOURCES callers_test.cpp contract_test.cpp postgres_test.cpp sql_test.cpp
  USES pairgate_server_process pairgate_store)
