find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# All but device.cpp includes no Kokkos header, and is spared nvcc.
add_library(kola_program_host OBJECT arguments.cpp commands.cpp history.cpp json.cpp main.cpp plot.cpp progress.cpp
                                     system.cpp)
kola_target(kola_program_host HOST_ONLY)
target_link_libraries(kola_program_host PRIVATE kola::host CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(kola_program device.cpp)
kola_target(kola_program)
set_target_properties(kola_program PROPERTIES OUTPUT_NAME kola)
target_link_libraries(kola_program PRIVATE kola_program_host kola::kola)
