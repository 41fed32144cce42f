kola_add_tests(kola_tests arena_test.cpp device_test.cpp launch_test.cpp replay_test.cpp sort_test.cpp team_test.cpp)
find_package(Threads REQUIRED)
target_link_libraries(kola_tests PRIVATE Threads::Threads)

if(KOLA_WITH_CUDA)
  kola_add_tests(kola_tests cuda_test.cpp)
  target_link_libraries(kola_tests PRIVATE ${CMAKE_DL_LIBS})
endif()

# Kokkos starts once in a process, so each of these tests has its own.
if(KOLA_WITH_CUDA AND KOLA_WITH_C)
  add_executable(kola_start_tests start_test.cpp)
  kola_target(kola_start_tests HOST_ONLY)
  target_link_libraries(kola_start_tests PRIVATE kola::c CUDA::cudart GTest::gtest_main)
  foreach(test KeepsTheCallersSettings LeavesANewcomerToCudaOnKolasDeviceWithTheDefaults)
    add_test(NAME device.Start.${test} COMMAND kola_start_tests --gtest_filter=Start.${test})
    set_tests_properties(device.Start.${test} PROPERTIES LABELS "${kola_device_label}")
  endforeach()
endif()
