# For the tests and the example that use deal.II.
find_package(deal.II 9.4 REQUIRED)
if(NOT TARGET ${DEAL_II_TARGET_RELEASE})
  include(${DEAL_II_TARGET_CONFIG})
endif()
if(NOT KOLA_WITH_C)
  message(FATAL_ERROR "KOLA_TEST_DEAL_II needs KOLA_WITH_C.")
endif()

# kola_add_dealii_program(<target> <library>...). deal_ii_setup_target would bring deal.II's own warnings and flags.
function(kola_add_dealii_program target)
  add_executable(${target} ${target}.cpp)
  kola_target(${target} HOST_ONLY)
  target_include_directories(${target} SYSTEM PRIVATE ${DEAL_II_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE ${DEAL_II_USER_DEFINITIONS} ${DEAL_II_USER_DEFINITIONS_RELEASE})
  target_link_libraries(${target} PRIVATE ${DEAL_II_TARGET_RELEASE} ${ARGN})
endfunction()
