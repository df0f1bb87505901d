# A wallet's rules and its file. It makes no call itself: it is given an Issuer.
pairgate_part(holder
  SOURCES file.cpp issuing.cpp secrets.cpp
  EXPORTS ALL
  USES pairgate_blind pairgate_token_list)
target_link_libraries(pairgate_holder PRIVATE pairgate_sqlite)
# For ServiceError, which is all in its header.
target_include_directories(pairgate_holder PUBLIC
                           $<TARGET_PROPERTY:pairgate_connection,INTERFACE_INCLUDE_DIRECTORIES>)
