pairgate_test(progress_test POSTGRES only
  SOURCES link_test.cpp postgres_test.cpp sqlite_test.cpp
  USES pairgate_deployment pairgate_progress pairgate_server_process)
target_compile_options(progress_test PRIVATE -O0)
