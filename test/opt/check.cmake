# Runs paddle-ir-opt (TOOL) on a CASE, and compares the text. A case is `// passes: a,b`, the input,
# `// expect:`, and then the output or the word `unchanged`.
file(READ ${CASE} text)
if(NOT text MATCHES "^// passes: ([^\n]*)\n(.*)// expect:[ \n](.*)$")
  message(FATAL_ERROR "${CASE} is not a case")
endif()
set(passes ${CMAKE_MATCH_1})
set(input "${CMAKE_MATCH_2}")
set(expected "${CMAKE_MATCH_3}")
if(expected STREQUAL "unchanged\n")
  set(expected "${input}")
endif()

execute_process(COMMAND ${CMAKE_COMMAND} -E echo "${input}"
                COMMAND ${TOOL} --passes=${passes} -
                OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(NOT output STREQUAL expected)
  message(NOTICE "${output}")
  message(FATAL_ERROR "the text above is not what ${CASE} expects")
endif()
