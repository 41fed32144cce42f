find_package(Eigen3 REQUIRED NO_MODULE)

target_sources(kola_host PRIVATE sparse_lu.cpp)
target_link_libraries(kola_host PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
# Eigen takes longer than all the rest, which should not have to wait for it.
set_source_files_properties(sparse_lu.cpp TARGET_DIRECTORY kola_host PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_sources(kola PRIVATE direct.cpp)
