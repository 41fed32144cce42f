# cmake -P released.cmake fails if a file in released.sha256 has changed. Those are the examples of release 0.1.0, so
# their builds and tests show that programs written for that release keep working.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/released.sha256 lines)
foreach(line IN LISTS lines)
  string(REPLACE "  " ";" fields "${line}")
  list(POP_FRONT fields released name)
  file(SHA256 ${CMAKE_CURRENT_LIST_DIR}/${name} present)
  if(NOT present STREQUAL released)
    message(SEND_ERROR "examples/${name} is no longer the released file. If the library made you change it, that breaks "
                       "users' programs too. Otherwise keep the released one as a test under another name, and give "
                       "that name in released.sha256.")
  endif()
endforeach()
