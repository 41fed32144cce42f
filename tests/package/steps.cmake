# cmake -DSTEP=<name> -DWORK=<folder> -DSOURCE=<Kola's> -DBUILD=<Kola's> -P steps.cmake leaves its result in WORK/STEP.

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${staging} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Every result is made in one place and used in another, which shows that an installed tree can move.
set(staging ${WORK}/${STEP}_staging)
file(REMOVE_RECURSE ${staging} ${WORK}/${STEP})
file(MAKE_DIRECTORY ${staging})
set(result ${staging})

if(STEP STREQUAL "install")
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${staging})
elseif(STEP STREQUAL "shared_install")
  run(${CMAKE_COMMAND} --install ${WORK}/from_git --prefix ${staging})
elseif(STEP STREQUAL "archive")
  get_filename_component(tools ${CMAKE_COMMAND} DIRECTORY)
  run(${tools}/cpack --config ${BUILD}/CPackConfig.cmake -B ${staging}/packed)
  file(GLOB archive ${staging}/packed/kola-*.tar.gz)
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${staging})
  file(GLOB result ${staging}/kola-*)
elseif(STEP STREQUAL "repository")
  # Of the files as they are now, committed or not. Its history is new, so an earlier clone cannot follow it.
  file(REMOVE_RECURSE ${WORK}/from_git)
  foreach(item CMakeLists.txt LICENSE README.md cmake contrib doc include source)
    file(COPY ${SOURCE}/${item} DESTINATION ${staging})
  endforeach()
  run(git init --quiet --initial-branch=main)
  run(git add .)
  run(git -c user.name=Kola -c user.email= -c commit.gpgsign=false commit --quiet --message=Kola)
endif()

file(RENAME ${result} ${WORK}/${STEP})
if(EXISTS ${WORK}/${STEP}/bin/kola)
  execute_process(COMMAND ${WORK}/${STEP}/bin/kola --version COMMAND_ERROR_IS_FATAL ANY)
endif()
