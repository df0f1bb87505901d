pairgate_part(site SOURCES toll_site.cpp USES pairgate_protocol pairgate_server_process)
add_dependencies(pairgate_site pairgate-toll)
