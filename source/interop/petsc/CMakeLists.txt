# The plug-in uses PETSc's private headers, so it suits the one PETSc that it is compiled for.
add_library(kola_petsc MODULE binding.cpp edge_hints.cpp field_hints.cpp ksp.cpp pc.cpp rows.cpp system.cpp)
kola_target(kola_petsc HOST_ONLY)
target_compile_features(kola_petsc PRIVATE cxx_std_17)
target_link_libraries(kola_petsc PRIVATE kola::c kola::petsc_itself)
# PetscFinalize unloads plug-ins, but OpenMP's and CUDA's threads outlive that.
target_link_options(kola_petsc PRIVATE LINKER:-z,nodelete)
set_target_properties(kola_petsc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
