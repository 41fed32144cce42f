kola_add_tests(kola_tests arena_test.cpp device_test.cpp replay_test.cpp)
find_package(Threads REQUIRED)
target_link_libraries(kola_tests PRIVATE Threads::Threads)
