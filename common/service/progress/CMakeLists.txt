pairgate_part(progress
  SOURCES mark.cpp position.cpp postgres_tracker.cpp progress.cpp replica_marks.cpp
          sqlite_tracker.cpp standing.cpp tracker.cpp
  EXPORTS position.hpp progress.hpp tables.hpp
  USES pairgate_sql)
target_link_libraries(pairgate_progress PRIVATE pairgate_openssl pairgate_postgres)
