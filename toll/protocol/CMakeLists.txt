pairgate_part(protocol
  SOURCES broadcast.cpp hashes.cpp holder.cpp link.cpp names.cpp one_time_key.cpp place.cpp
          schedule.cpp tariff.cpp
  USES pairgate_files pairgate_sdk pairgate_toll_proto)
target_link_libraries(pairgate_protocol PRIVATE pairgate_proto pairgate_wire OpenSSL::Crypto
                      ${UTF8PROC_LIBRARY})
