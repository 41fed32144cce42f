# A compiled module suits one compiler only, so the project that uses kola::fortran compiles it.
# KolaConfig.cmake uses this too.
function(kola_add_fortran_module source)
  if(NOT CMAKE_Fortran_COMPILER_LOADED OR TARGET kola_fortran)
    return()
  endif()
  add_library(kola_fortran STATIC EXCLUDE_FROM_ALL "${source}")
  add_library(kola::fortran ALIAS kola_fortran)
  set(modules "${CMAKE_CURRENT_BINARY_DIR}/kola_modules")
  set_target_properties(kola_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
  target_include_directories(kola_fortran PUBLIC "${modules}")
  target_link_libraries(kola_fortran PUBLIC kola::c)
endfunction()
