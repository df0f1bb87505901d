pairgate_part(schemes SOURCES types.cpp)
