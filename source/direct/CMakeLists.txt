find_package(Eigen3 REQUIRED NO_MODULE)

target_sources(kola_host PRIVATE cost.cpp eigen_lu.cpp)
target_link_libraries(kola_host PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
# Eigen takes longer than all the rest, which should not have to wait for it.
set_source_files_properties(eigen_lu.cpp TARGET_DIRECTORY kola_host PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(KOLA_WITH_MUMPS)
  target_sources(kola_host PRIVATE mumps.cpp mumps_library.cpp)
  target_link_libraries(kola_host PRIVATE ${CMAKE_DL_LIBS})
  configure_file(mumps_paths.hpp.in mumps_paths.hpp @ONLY)
  target_include_directories(kola_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(kola_host SYSTEM PRIVATE ${KOLA_MUMPS_INCLUDE_DIR})
else()
  target_sources(kola_host PRIVATE without_mumps.cpp)
endif()

target_sources(kola PRIVATE device_factorization.cpp direct.cpp host_factorization.cpp)
if(NOT KOLA_WITH_CUDSS)
  target_sources(kola PRIVATE without_cudss.cpp)
endif()
