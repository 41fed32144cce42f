# kola::c holds its own copy of Kola, and of Kokkos if that is static, and exports only the C interface. So it can
# share a process with another Kokkos, and asks nothing of the code that links it.
add_library(kola_c SHARED arrays.cpp boundary.cpp columns.cpp context.cpp lifetime.cpp matrix.cpp products.cpp report.cpp
                          solver.cpp transport.cpp $<TARGET_OBJECTS:kola> $<TARGET_OBJECTS:kola_host>)
kola_library(kola_c c)
kola_shows_kokkos("${kola_kokkos_shown_by_c}" kola_c kola::c)
add_dependencies(kola_c kola kola_host)
target_compile_features(kola_c PRIVATE cxx_std_17)
target_include_directories(kola_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                  PRIVATE ${PROJECT_BINARY_DIR}/include)

set(kola_c_exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(kola_c PRIVATE LINKER:--version-script=${kola_c_exports})
set_target_properties(kola_c PROPERTIES LINK_DEPENDS ${kola_c_exports} SOVERSION ${PROJECT_VERSION_MAJOR})
if(NOT KOLA_INSTALL)
  set_target_properties(kola_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(kola_c PRIVATE kola::kokkos Threads::Threads ZLIB::ZLIB)
if(KOLA_WITH_MPI)
  target_link_libraries(kola_c PRIVATE MPI::MPI_CXX)
endif()
if(KOLA_WITH_CUSPARSE)
  target_link_libraries(kola_c PRIVATE CUDA::cusparse)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/fortran.cmake)
kola_add_fortran_module(${PROJECT_SOURCE_DIR}/contrib/fortran/kola.f90)
