pairgate_part(html SOURCES layout.cpp markup.cpp plot.cpp USES pairgate_base)
