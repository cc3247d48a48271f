# Installs the project, builds the EXAMPLE folder against that tree, runs it and checks its output.

set(work ${BUILD_DIR}/installed_examples/${PROGRAM})
set(CMAKE_EXECUTE_PROCESS_COMMAND_ECHO STDOUT)
file(REMOVE_RECURSE ${work})

execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${work}/prefix
                        --component cpp
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} -S ${EXAMPLE} -B ${work}/build
                        -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${work}/prefix
                        -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS}
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${work}/build COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${work}/build/${PROGRAM} ${ARGUMENT}
                OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)

file(READ ${EXAMPLE}/expected_output.txt expected)
if(NOT output STREQUAL expected)
  message(FATAL_ERROR "${PROGRAM} printed\n${output}\ninstead of\n${expected}")
endif()
