string(REGEX REPLACE "-O[23]" "-O1" CMAKE_CXX_FLAGS_RELEASE "${kola_release_flags}")

# Eigen stays in here, out of the files that nvcc compiles.
add_library(kola_test_oracles STATIC
  awkward_systems.cpp bases.cpp coupled_systems.cpp dense_oracles.cpp meshes.cpp models.cpp oracles.cpp random_systems.cpp recipes.cpp)
kola_target(kola_test_oracles HOST_ONLY)
target_link_libraries(kola_test_oracles PRIVATE kola_test_support Eigen3::Eigen)
target_link_libraries(kola_tests PRIVATE kola_test_oracles)
target_link_libraries(kola_host_tests PRIVATE kola_test_oracles)
