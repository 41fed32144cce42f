target_sources(kola_host PRIVATE option_table.cpp)
