find_package(ZLIB REQUIRED)

target_sources(kola_host PRIVATE cells.cpp fields.cpp file_format.cpp header.cpp line_reader.cpp other_formats.cpp
                                 output_file.cpp read.cpp table.cpp temporary_file.cpp write.cpp)
target_link_libraries(kola_host PRIVATE ZLIB::ZLIB INTERFACE $<BUILD_INTERFACE:ZLIB::ZLIB>)
