find_package(GTest REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

# Optimising the tests' own code takes far longer than it saves. The library and the oracles do the arithmetic.
set(kola_release_flags "${CMAKE_CXX_FLAGS_RELEASE}")
string(REGEX REPLACE "-O[1-3]" "-O0" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Two programs hold all tests, since linking Kola is slow. kola_host_tests includes no Kokkos header.
add_library(kola_test_support INTERFACE)
target_include_directories(kola_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kola_test_support INTERFACE kola::host GTest::gtest GTest::gmock)

add_executable(kola_host_tests)
kola_target(kola_host_tests HOST_ONLY)
target_link_libraries(kola_host_tests PRIVATE kola_test_support GTest::gtest_main)

add_executable(kola_tests main.cpp)
kola_target(kola_tests)
target_link_libraries(kola_tests PRIVATE kola_test_support kola::kola)

# kola_add_tests(<program> <file>...) gives ctest one test for each GoogleTest suite in the files.
function(kola_add_tests program)
  target_sources(${program} PRIVATE ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  get_filename_component(layer ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(suites "")
  foreach(file ${ARGN})
    file(STRINGS ${file} lines REGEX "^(TYPED_)?TEST(_F|_P)?\\(")
    list(TRANSFORM lines REPLACE "^[A-Z_]+\\(([A-Za-z0-9]+),.*" "\\1")
    list(APPEND suites ${lines})
  endforeach()
  list(REMOVE_DUPLICATES suites)
  foreach(suite ${suites})
    add_test(NAME ${layer}.${suite} COMMAND ${program} --gtest_filter=${suite}.*:${suite}/*:*/${suite}.*
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${layer}.${suite} PROPERTIES TIMEOUT 600
                         SKIP_REGULAR_EXPRESSION "\\[  PASSED  \\] 0 tests\\.\n\\[  SKIPPED \\][^F]*$")
    if(NOT program STREQUAL "kola_host_tests")
      set_tests_properties(${layer}.${suite} PROPERTIES LABELS "${kola_device_label}")
    endif()
  endforeach()
endfunction()

add_subdirectory(support)
foreach(folder base device vector sparse graph operator assembly krylov precondition direct multigrid block solver eigen
               io gallery interop)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(fuzz)
add_subdirectory(manual)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
if(KOLA_BUILD_PROGRAM)
  add_subdirectory(cli)
endif()
if(KOLA_WITH_MPI)
  add_subdirectory(parallel)
endif()
if(KOLA_TEST_PACKAGE)
  add_subdirectory(package)
endif()
