find_package(Eigen3 REQUIRED NO_MODULE)

target_sources(kola_host PRIVATE mode_test.cpp rayleigh_ritz.cpp)
set_source_files_properties(rayleigh_ritz.cpp TARGET_DIRECTORY kola_host PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(kola PRIVATE gradient_projection.cpp modes.cpp pencil.cpp)
