# kola::host is the part that includes no Kokkos header: errors, options, reports, files and the gallery.
add_library(kola_host)
kola_library(kola_host host HOST_ONLY)
target_compile_features(kola_host PUBLIC cxx_std_17)
target_include_directories(kola_host PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                            $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

add_library(kola)
kola_library(kola kola)
target_link_libraries(kola PUBLIC kola_host kola::kokkos)
kola_shows_kokkos("${kola_kokkos_library}" kola kola::kola)

set(layers ${kola_layers})
list(REMOVE_ITEM layers cli)  # optional, below
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()
if(KOLA_WITH_CUDA)
  add_subdirectory(cuda)
endif()
if(KOLA_BUILD_PROGRAM)
  add_subdirectory(cli)
endif()
