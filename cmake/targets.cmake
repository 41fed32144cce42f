# The settings of Kola's own targets.

get_filename_component(kola_compiler_name "${CMAKE_CXX_COMPILER}" NAME)

# The ctest label of tests that run kernels.
set(kola_device_label "")
if(KOLA_ON_GPU)
  set(kola_device_label gpu)
endif()

# kola_mark_mpi_test(<test> <ranks> [VARIABLE=VALUE]...). The time limit makes a hang fail. Open MPI must be told
# to run as root and on fewer cores than ranks, and it leaks at exit.
function(kola_mark_mpi_test test ranks)
  set(labels mpi ${kola_device_label})
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                  OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0 ${ARGN})
  set_tests_properties(${test} PROPERTIES LABELS "${labels}" ENVIRONMENT "${environment}" PROCESSORS ${ranks}
                                          TIMEOUT 600)
endfunction()

# kola_add_mpi_test(<test> <program> <ranks> [argument]...)
function(kola_add_mpi_test test program ranks)
  add_test(NAME ${test} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                $<TARGET_FILE:${program}> ${MPIEXEC_POSTFLAGS} ${ARGN})
  kola_mark_mpi_test(${test} ${ranks})
endfunction()

# kola_target(<target> [HOST_ONLY]). A HOST_ONLY target includes no Kokkos header, and is spared nvcc.
function(kola_target target)
  set(host_only OFF)
  if("HOST_ONLY" IN_LIST ARGN)
    set(host_only ON)
  endif()
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Parsing Kokkos takes longer than compiling most files, so a unity build takes many at a time.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/source)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  # To GCC, every source of a unity build is a header, whose unnamed namespaces no lambda may then capture from.
  target_compile_options(${target} PRIVATE -Wno-subobject-linkage -Wno-unknown-warning-option)
  if(host_only AND kola_compiler_name STREQUAL "nvcc_wrapper")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
  if(KOLA_WARNINGS_AS_ERRORS AND KOLA_WITH_CUDA AND NOT host_only)
    target_compile_options(${target} PRIVATE "SHELL:-Xcompiler -Werror" "SHELL:-Xcudafe --promote_warnings")
  elseif(KOLA_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# kola_library(<target> <name after kola::> [HOST_ONLY])
function(kola_library target name)
  add_library(kola::${name} ALIAS ${target})
  kola_target(${target} ${ARGN})
  # C++ programs keep compiling against later releases, but only the C interface keeps its binary form.
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()

# Kokkos's compiler launcher does not see through ccache, so a CUDA build uses it only with nvcc_wrapper.
find_program(KOLA_CCACHE ccache)
if(PROJECT_IS_TOP_LEVEL AND KOLA_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER
   AND (NOT KOLA_WITH_CUDA OR kola_compiler_name STREQUAL "nvcc_wrapper"))
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${KOLA_CCACHE})
endif()

# Gives a target the program's partitioning by METIS, or its stand-in.
function(kola_add_metis target)
  set(program ${PROJECT_SOURCE_DIR}/source/cli)
  if(KOLA_WITH_METIS)
    target_sources(${target} PRIVATE ${program}/metis.cpp)
    # metis.h defines macros with short names, which must not reach other files.
    set_source_files_properties(${program}/metis.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_include_directories(${target} SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${METIS_LIBRARY})
  else()
    target_sources(${target} PRIVATE ${program}/without_metis.cpp)
  endif()
endfunction()
