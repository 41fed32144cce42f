add_executable(kola_peclet_sweep peclet_sweep.cpp)
kola_target(kola_peclet_sweep)
target_link_libraries(kola_peclet_sweep PRIVATE kola::kola)
if(KOLA_BUILD_TESTS)
  add_test(NAME benchmark.sweeps_peclet_numbers COMMAND kola_peclet_sweep 1000)
  set_tests_properties(benchmark.sweeps_peclet_numbers PROPERTIES LABELS "${kola_device_label}"
                       PASS_REGULAR_EXPRESSION "3D vortex, SUPG\n[^\n]*mixed\n.*classical\n$")
endif()

find_package(Eigen3 REQUIRED NO_MODULE)
if(METIS_INCLUDE_DIR AND METIS_LIBRARY)
  add_library(kola_metis_order OBJECT metis_order.cpp)
  kola_target(kola_metis_order HOST_ONLY)
  target_include_directories(kola_metis_order SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
  target_link_libraries(kola_metis_order PUBLIC kola::host ${METIS_LIBRARY})
  add_executable(kola_direct_costs direct_costs.cpp)
  kola_target(kola_direct_costs)
  target_link_libraries(kola_direct_costs PRIVATE kola::kola kola_metis_order)
endif()

# What contrib/zoo runs.
add_custom_target(zoo_programs)
if(TARGET kola_program)
  add_dependencies(zoo_programs kola_program)
endif()

# kola_add_peer(<name> <include folder> <library>...)
function(kola_add_peer name includes)
  add_executable(kola_peer_${name} peer_${name}.cpp)
  kola_target(kola_peer_${name} HOST_ONLY)
  target_include_directories(kola_peer_${name} SYSTEM PRIVATE ${includes})
  target_link_libraries(kola_peer_${name} PRIVATE kola::host Eigen3::Eigen ${ARGN})
  add_dependencies(zoo_programs kola_peer_${name})
endfunction()

if(KOLA_WITH_CUDSS)
  kola_add_peer(cudss ${KOLA_CUDSS_INCLUDE_DIR} ${KOLA_CUDSS_LIBRARY} CUDA::cudart CUDA::cublas CUDA::nvrtc)
elseif(KOLA_WITH_MUMPS AND kola_SEQUENTIAL_DMUMPS AND kola_SEQUENTIAL_ZMUMPS)
  kola_add_peer(mumps ${KOLA_MUMPS_INCLUDE_DIR} ${kola_SEQUENTIAL_DMUMPS} ${kola_SEQUENTIAL_ZMUMPS})
endif()

kola_find_kokkos_kernels()
if(NOT KokkosKernels_FOUND)
  message(STATUS "Kola: no Kokkos Kernels beside this Kokkos, so the benchmark is left out")
  return()
endif()

add_library(kola_benchmark_host OBJECT mesh.cpp ${PROJECT_SOURCE_DIR}/source/cli/launch.cpp)
kola_target(kola_benchmark_host HOST_ONLY)
target_include_directories(kola_benchmark_host PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(kola_benchmark_host PRIVATE kola::host Eigen3::Eigen)

add_executable(kola_benchmark assembly.cpp comparison.cpp kokkos_kernels.cpp kola.cpp main.cpp measure.cpp profile.cpp
                              system.cpp)
kola_target(kola_benchmark)
target_link_libraries(kola_benchmark PRIVATE kola_benchmark_host kola::kola kola::kokkos_kernels)
if(KOLA_WITH_MPI)
  target_sources(kola_benchmark PRIVATE scaling.cpp)
  target_sources(kola_benchmark_host PRIVATE teams.cpp)
  target_link_libraries(kola_benchmark_host PRIVATE MPI::MPI_CXX)
endif()
if(KOLA_WITH_CUSPARSE)
  target_sources(kola_benchmark PRIVATE cusparse.cpp)
  target_compile_definitions(kola_benchmark PRIVATE DISABLE_CUSPARSE_DEPRECATED)
  target_link_libraries(kola_benchmark PRIVATE CUDA::cusparse CUDA::cublas)
endif()

set(kola_with_hypre OFF)
if(KOLA_WITH_MPI AND NOT KOLA_WITH_CUDA)
  find_path(KOLA_HYPRE_INCLUDE_DIR HYPRE_parcsr_ls.h PATH_SUFFIXES hypre)
  find_library(KOLA_HYPRE_LIBRARY HYPRE)
  if(KOLA_HYPRE_INCLUDE_DIR AND KOLA_HYPRE_LIBRARY)
    set(kola_with_hypre ON)
    target_sources(kola_benchmark PRIVATE hypre.cpp hypre_system.cpp)
    target_compile_definitions(kola_benchmark PRIVATE KOLA_BENCHMARK_HYPRE)
    target_include_directories(kola_benchmark SYSTEM PRIVATE ${KOLA_HYPRE_INCLUDE_DIR})
    target_link_libraries(kola_benchmark PRIVATE ${KOLA_HYPRE_LIBRARY} MPI::MPI_CXX)
  else()
    message(STATUS "Kola: no hypre, so the benchmark runs without it")
  endif()
endif()

if(KOLA_BUILD_TESTS)
  add_test(NAME benchmark.runs COMMAND kola_benchmark --profile poisson:8 convection:8 elasticity:3)
  set_tests_properties(benchmark.runs PROPERTIES LABELS "${kola_device_label}" FAIL_REGULAR_EXPRESSION "NOT CONVERGED")
endif()

if(KOLA_BUILD_TESTS AND TARGET poisson_meshes)
  add_test(NAME benchmark.reads_a_mesh COMMAND kola_benchmark ${PROJECT_BINARY_DIR}/examples/bracket_medium.msh)
  set_tests_properties(benchmark.reads_a_mesh PROPERTIES LABELS "${kola_device_label}"
                                                         FAIL_REGULAR_EXPRESSION "NOT CONVERGED")
endif()

if(KOLA_BUILD_TESTS AND KOLA_WITH_MPI)
  kola_add_mpi_test(benchmark.compares kola_benchmark 2 convection:8 elasticity:4)
  set(last_contestant "Kola Jacobi")
  if(kola_with_hypre)
    set(last_contestant "hypre BoomerAMG")
  endif()
  set_tests_properties(benchmark.compares PROPERTIES
                       PASS_REGULAR_EXPRESSION "elasticity:4: 300 rows.*Kola refresh.*Kola IC.*${last_contestant}"
                       FAIL_REGULAR_EXPRESSION "kola_benchmark: ;NOT CONVERGED")

  kola_add_mpi_test(benchmark.scales kola_benchmark 2 --scaling poisson:12)
  # Each rank sends the other one plane of 12 x 12 doubles.
  set_tests_properties(benchmark.scales PROPERTIES
                       PASS_REGULAR_EXPRESSION "single-reduction CG, Jacobi +1\\.0 +1152 +1\\.0\n.*overlap 1"
                       FAIL_REGULAR_EXPRESSION "kola_benchmark: ")
endif()
