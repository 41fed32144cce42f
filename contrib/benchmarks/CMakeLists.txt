kola_find_kokkos_kernels()
if(NOT KokkosKernels_FOUND)
  message(STATUS "Kola: no Kokkos Kernels beside this Kokkos, so the benchmark is left out")
  return()
endif()

add_library(kola_benchmark_host OBJECT ${PROJECT_SOURCE_DIR}/source/cli/launch.cpp)
kola_target(kola_benchmark_host HOST_ONLY)
target_link_libraries(kola_benchmark_host PRIVATE kola::host)

add_executable(kola_benchmark kokkos_kernels.cpp main.cpp profile.cpp)
kola_target(kola_benchmark)
target_link_libraries(kola_benchmark PRIVATE kola_benchmark_host kola::kola kola_kokkos_kernels)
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

if(KOLA_BUILD_TESTS)
  add_test(NAME benchmark.runs COMMAND kola_benchmark --profile poisson:8 convection:8)
  set_tests_properties(benchmark.runs PROPERTIES LABELS "${kola_device_label}")
endif()

if(KOLA_BUILD_TESTS AND KOLA_WITH_MPI)
  kola_add_mpi_test(benchmark.scales kola_benchmark 2 poisson:12)
  # Each rank sends the other one plane of 12 x 12 doubles.
  set_tests_properties(benchmark.scales PROPERTIES
                       PASS_REGULAR_EXPRESSION "single-reduction CG, Jacobi +1\\.0 +1152 +1\\.0\n.*overlap 1"
                       FAIL_REGULAR_EXPRESSION "kola_benchmark: ")
endif()
