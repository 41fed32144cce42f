# Builds and runs outside projects, in each way that they can get Kola.
set(work ${CMAKE_CURRENT_BINARY_DIR})
set(cpp -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_STANDARD=${CMAKE_CXX_STANDARD})
# Building Kola again is the slow part, so one project does it, with one scalar and no optimisation.
set(from_source ${cpp} -DKokkos_DIR=${Kokkos_DIR} -DCMAKE_UNITY_BUILD=ON -DKOLA_WITH_FLOAT=OFF -DKOLA_WITH_COMPLEX=OFF
                -DKOLA_WITH_TEUCHOS=OFF)

# kola_test_fixture(<name> <needs>) runs the step of that name in steps.cmake.
function(kola_test_fixture name needs)
  add_test(NAME package.${name} COMMAND ${CMAKE_COMMAND} -DSTEP=${name} -DWORK=${work} -DSOURCE=${PROJECT_SOURCE_DIR}
                                        -DBUILD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/steps.cmake)
  set_tests_properties(package.${name} PROPERTIES FIXTURES_SETUP ${name} FIXTURES_REQUIRED "${needs}" LABELS package
                                                  RESOURCE_LOCK install_manifest)
endfunction()

# kola_test_project(<name> <folder> <needs> [CMake option]...)
function(kola_test_project name folder needs)
  add_test(NAME package.${name}
           COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${work}/${name}
                   --build-generator ${CMAKE_GENERATOR} --build-noclean --build-options ${ARGN} --test-command user)
  set(labels package ${kola_device_label})
  set_tests_properties(package.${name} PROPERTIES FIXTURES_SETUP ${name} FIXTURES_REQUIRED "${needs}" LABELS "${labels}"
                                                  ENVIRONMENT CMAKE_BUILD_PARALLEL_LEVEL=2 TIMEOUT 3000)
endfunction()

kola_test_fixture(install "")
kola_test_fixture(archive "")
kola_test_project(from_install cpp install ${cpp} -DKola_ROOT=${work}/install -DWITH_TEUCHOS=${KOLA_WITH_TEUCHOS})
kola_test_project(from_archive cpp archive ${cpp} -DKola_ROOT=${work}/archive)

# FetchContent ends in add_subdirectory, so from_git links and runs what this one only compiles.
add_test(NAME package.from_subdirectory
         COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/cpp ${work}/from_subdirectory
                 --build-generator ${CMAKE_GENERATOR} --build-noclean --build-target user_code
                 --build-options ${from_source} -DKOLA_FOLDER=${PROJECT_SOURCE_DIR})
set_tests_properties(package.from_subdirectory PROPERTIES LABELS package)

find_package(Git QUIET)
if(Git_FOUND AND kola_kokkos_is_pic)
  kola_test_fixture(repository "")
  kola_test_project(from_git cpp repository ${from_source} -DKOLA_URL=file://${work}/repository -DBUILD_SHARED_LIBS=ON
                    -DKOLA_INSTALL=ON -DKOLA_WITH_C=OFF)
  kola_test_fixture(shared_install from_git)
  kola_test_project(from_shared_install cpp shared_install ${cpp} -DKola_ROOT=${work}/shared_install)
endif()

if(KOLA_WITH_C)
  kola_test_project(c_only c install -DKola_ROOT=${work}/install)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    kola_test_project(fortran_only fortran install -DKola_ROOT=${work}/install)
  endif()
endif()

foreach(order before after bundled)
  add_test(NAME package.refuses_a_kokkos_${order}
           COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/two_kokkoses -B ${work}/kokkos_${order}
                   -G ${CMAKE_GENERATOR} ${cpp} -DKola_ROOT=${work}/install -DORDER=${order})
  set_tests_properties(package.refuses_a_kokkos_${order} PROPERTIES FIXTURES_REQUIRED install LABELS package
                       PASS_REGULAR_EXPRESSION "CMake Error.*two[ \n]+different[ \n]+Kokkoses.*kola::c")
endforeach()

add_test(NAME package.refuses_a_kokkos_without_lambdas
         COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/without_lambdas -B ${work}/without_lambdas
                 -G ${CMAKE_GENERATOR} -DKOLA_FOLDER=${PROJECT_SOURCE_DIR})
set_tests_properties(package.refuses_a_kokkos_without_lambdas PROPERTIES LABELS package
                     PASS_REGULAR_EXPRESSION "CMake Error.*Kokkos_ENABLE_CUDA_LAMBDA=ON")
