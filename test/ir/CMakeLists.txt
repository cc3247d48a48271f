paddle_test(ir_test paddle_ir)

if(PADDLE_SANITIZE)
  set(example_flags -fsanitize=${PADDLE_SANITIZE})
endif()
add_test(NAME ir_installed_example
         COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBUILD_DIR=${PROJECT_BINARY_DIR}
                 -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                 -DFLAGS=${example_flags} -P ${CMAKE_CURRENT_SOURCE_DIR}/installed_example.cmake)
add_test(NAME ir_docs_examples
         COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/docs_examples.cmake)
