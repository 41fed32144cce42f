find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# All but device.cpp includes no Kokkos header, and is spared nvcc.
add_library(kola_program_host OBJECT arguments.cpp commands.cpp compressed_matrix.cpp distribution.cpp first_rank.cpp
                                     incidence.cpp json.cpp launch.cpp main.cpp node_table.cpp output_format.cpp plot.cpp
                                     printing.cpp progress.cpp system.cpp tasks.cpp)
kola_target(kola_program_host HOST_ONLY)
target_link_libraries(kola_program_host PRIVATE kola::host CLI11::CLI11 nlohmann_json::nlohmann_json)

if(KOLA_WITH_MPI)
  target_link_libraries(kola_program_host PRIVATE MPI::MPI_CXX)
endif()

if(KOLA_WITH_TEUCHOS)
  target_link_libraries(kola_program_host PRIVATE kola::teuchos)
endif()

find_path(METIS_INCLUDE_DIR metis.h)
find_library(METIS_LIBRARY metis)
include(CMakeDependentOption)
cmake_dependent_option(KOLA_WITH_METIS "Have the program partition files with METIS" ON
                       "KOLA_WITH_MPI;METIS_INCLUDE_DIR;METIS_LIBRARY" OFF)
kola_add_metis(kola_program_host)

add_executable(kola_program device.cpp)
kola_target(kola_program)
set_target_properties(kola_program PROPERTIES OUTPUT_NAME kola)
target_link_libraries(kola_program PRIVATE kola_program_host kola::kola)
