# How Kola links Kokkos and its relatives. KolaConfig.cmake uses this too.

# kola_import(<name> <package> <its target>) defines <name> for a package that was found.
# Trilinos 13 describes its packages by variables; its targets are absent or name missing folders.
function(kola_import name package target)
  if(TARGET ${name})
    return()
  endif()
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  if(${package}_PACKAGE_LIST AND NOT TARGET ${package}::all_libs)
    target_include_directories(${name} INTERFACE ${${package}_INCLUDE_DIRS})
    target_link_libraries(${name} INTERFACE ${${package}_LIBRARIES})
    set_property(TARGET ${${package}_LIBRARIES} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
  else()
    target_link_libraries(${name} INTERFACE ${target})
  endif()
endfunction()

# kola_find_kokkos_settings(<result> [REQUIRED]) finds the header with the version and settings of Kokkos.
function(kola_find_kokkos_settings result)
  set(folders ${Kokkos_INCLUDE_DIRS} ${Kokkos_BINARY_DIR})
  if(TARGET Kokkos::kokkoscore)
    get_target_property(own_folders Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
    list(APPEND folders ${own_folders})
  endif()
  find_file(kola_kokkos_settings KokkosCore_config.h PATHS ${folders} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE
            ${ARGN})
  set(${result} ${kola_kokkos_settings} PARENT_SCOPE)
endfunction()

# Sets <result> to a digest of that header, wherever it is installed.
function(kola_kokkos_fingerprint result)
  kola_find_kokkos_settings(header REQUIRED)
  file(SHA256 ${header} digest)
  set(${result} ${digest} PARENT_SCOPE)
endfunction()
