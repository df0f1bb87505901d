pairgate_part(html SOURCES markup.cpp USES pairgate_base)
