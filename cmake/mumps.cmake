# Finds MUMPS's headers, and the shared libraries that Kola loads at run time. kola_SEQUENTIAL_DMUMPS and its like
# get their paths.

find_path(KOLA_MUMPS_INCLUDE_DIR zmumps_c.h HINTS ${MUMPS_ROOT} ENV MUMPS_ROOT PATH_SUFFIXES include MUMPS)
set(kola_mumps_found OFF)
foreach(letter d z)
  string(TOUPPER ${letter}MUMPS name)
  foreach(form SEQUENTIAL PARALLEL)
    set(file lib${letter}mumps_seq${CMAKE_SHARED_LIBRARY_SUFFIX})
    if(form STREQUAL "PARALLEL")
      string(REPLACE _seq "" file ${file})
    endif()
    find_library(KOLA_${form}_${name} ${file} HINTS ${MUMPS_ROOT} ENV MUMPS_ROOT PATH_SUFFIXES lib lib64)
    if(KOLA_${form}_${name} AND KOLA_MUMPS_INCLUDE_DIR AND (KOLA_WITH_MPI OR form STREQUAL "SEQUENTIAL"))
      # The layout of its struct changes between versions, so a link to whichever is installed will not do.
      file(REAL_PATH ${KOLA_${form}_${name}} kola_${form}_${name})
      set(kola_mumps_found ON)
    endif()
  endforeach()
endforeach()

option(KOLA_WITH_MUMPS "Have MUMPS factorise for the direct solve" ${kola_mumps_found})
if(KOLA_WITH_MUMPS AND NOT kola_mumps_found)
  message(FATAL_ERROR "KOLA_WITH_MUMPS is on, but no shared MUMPS was found. Name its prefix with -DMUMPS_ROOT=<prefix>.")
endif()
