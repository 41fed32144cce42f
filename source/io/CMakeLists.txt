find_package(ZLIB REQUIRED)

target_sources(kola_host PRIVATE fields.cpp header.cpp line_reader.cpp
                                 output_file.cpp read.cpp temporary_file.cpp write.cpp)
target_link_libraries(kola_host PRIVATE ZLIB::ZLIB INTERFACE $<BUILD_INTERFACE:ZLIB::ZLIB>)
