# Every build compiles the target, so that it cannot rot. Only the `fuzz` preset links it.
add_library(kola_fuzz_input OBJECT input.cpp)
kola_target(kola_fuzz_input HOST_ONLY)
target_link_libraries(kola_fuzz_input PUBLIC kola::host)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(kola_fuzz)
  target_link_libraries(kola_fuzz PRIVATE kola_fuzz_input)
  target_link_options(kola_fuzz PRIVATE -fsanitize=fuzzer)
endif()
