enable_language(C)
find_package(MPI REQUIRED COMPONENTS C)

# It links PETSc alone, as a user's program does.
add_executable(kola_petsc_tests plugin_test.c)
target_link_libraries(kola_petsc_tests PRIVATE PkgConfig::KOLA_PETSC MPI::MPI_C m)
target_compile_options(kola_petsc_tests PRIVATE -Wall -Wextra)
add_dependencies(kola_petsc_tests kola_petsc)

foreach(ranks 1 3)
  kola_add_mpi_test(interop.petsc_on_${ranks} kola_petsc_tests ${ranks} -dll_append $<TARGET_FILE:kola_petsc>)
endforeach()

set(KOLA_DOLFINX_PYTHON "" CACHE FILEPATH "A Python whose DOLFINx uses this PETSc, to run the example for it")
if(KOLA_DOLFINX_PYTHON)
  add_test(NAME examples.dolfinx_elasticity
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${KOLA_DOLFINX_PYTHON}
                   ${PROJECT_SOURCE_DIR}/examples/petsc/dolfinx_elasticity.py)
  kola_mark_mpi_test(examples.dolfinx_elasticity 2 "PETSC_OPTIONS=-dll_append $<TARGET_FILE:kola_petsc>")
endif()
