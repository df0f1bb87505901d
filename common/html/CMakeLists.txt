pairgate_part(html SOURCES layout.cpp markup.cpp plot.cpp EXPORTS ALL USES pairgate_base)
