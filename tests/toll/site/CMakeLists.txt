pairgate_part(site EXPORTS ALL SOURCES toll_site.cpp USES pairgate_protocol pairgate_server_process)
add_dependencies(pairgate_site pairgate-toll)
