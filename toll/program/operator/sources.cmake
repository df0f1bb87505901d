target_sources(pairgate-toll PRIVATE
  operator/books.cpp operator/cells.cpp operator/fleet.cpp operator/import.cpp operator/options.cpp
  operator/periods.cpp operator/table.cpp operator/views.cpp)
target_link_libraries(pairgate-toll PRIVATE pairgate_sqlite ${UTF8PROC_LIBRARY})
