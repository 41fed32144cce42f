# Has Gmsh mesh the bracket, and adds the tests that read the meshes.

# kola_mesh_bracket(<file> <cell size> [gmsh option]...)
function(kola_mesh_bracket file size)
  add_custom_command(OUTPUT ${file} DEPENDS bracket.geo VERBATIM
                     COMMAND ${KOLA_GMSH} -3 -v 2 -clmax ${size} ${ARGN} -o ${file} ${CMAKE_CURRENT_SOURCE_DIR}/bracket.geo)
endfunction()

set(meshes bracket_coarse.msh bracket_medium.msh bracket_fine.msh)
kola_mesh_bracket(bracket_coarse.msh 0.14)
kola_mesh_bracket(bracket_medium.msh 0.08)
kola_mesh_bracket(bracket_fine.msh 0.045)
add_custom_target(poisson_meshes DEPENDS ${meshes})
add_dependencies(poisson poisson_meshes)

if(KOLA_BUILD_TESTS)
  if(KOLA_WITH_MPI)
    kola_add_mpi_test(examples.poisson poisson 1 ${meshes})
    kola_add_mpi_test(examples.poisson_ranks_3 poisson 3 ${meshes})
  else()
    kola_test_example(poisson ${meshes})
  endif()

  kola_mesh_bracket(bracket_msh22.msh 0.14 -format msh22)
  kola_mesh_bracket(bracket_binary.msh 0.14 -bin)
  add_custom_target(gmsh_test_meshes DEPENDS bracket_msh22.msh bracket_binary.msh)
  add_dependencies(gmsh_test gmsh_test_meshes poisson_meshes)
  add_test(NAME examples.GmshFiles COMMAND gmsh_test --gtest_filter=GmshFiles.*)
endif()
