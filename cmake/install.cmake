# The installed tree, which may be moved, and its CPack archive.
include(CMakePackageConfigHelpers)
set(kola_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kola)

function(kola_install_libraries export)
  install(TARGETS ${ARGN} EXPORT ${export} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${export} NAMESPACE kola:: DESTINATION ${kola_package_folder})
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

kola_install_libraries(KolaCore kola kola_host)
if(KOLA_WITH_C)
  kola_install_libraries(KolaC kola_c)
  install(DIRECTORY contrib/fortran DESTINATION ${kola_package_folder})
endif()
if(KOLA_WITH_TEUCHOS)
  kola_install_libraries(KolaTeuchos kola_teuchos)
endif()
if(KOLA_BUILD_PROGRAM)
  file(RELATIVE_PATH kola_way_to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(kola_program PROPERTIES INSTALL_RPATH $ORIGIN/${kola_way_to_libraries}
                                                INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS kola_program)
endif()

install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE PATTERN "*.in" EXCLUDE)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY doc TYPE DOC)

kola_kokkos_fingerprint(kola_fingerprint)
configure_file(cmake/KolaConfig.cmake.in package/KolaConfig.cmake @ONLY)
write_basic_package_version_file(package/KolaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/KolaConfig.cmake ${PROJECT_BINARY_DIR}/package/KolaConfigVersion.cmake
              cmake/fortran.cmake cmake/import.cmake cmake/one_kokkos.cmake DESTINATION ${kola_package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME kola-${PROJECT_VERSION}-${kola_found_backend})
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/build/")
  include(CPack)
endif()
