# What keeps a copy of a data folder from being of use.
pairgate_part(secrets
  SOURCES box.cpp exposure.cpp places.cpp vault.cpp wrapping_key.cpp
  EXPORTS ALL
  USES pairgate_base)
target_link_libraries(pairgate_secrets PRIVATE pairgate_openssl pairgate_password
                      pairgate_telemetry)
