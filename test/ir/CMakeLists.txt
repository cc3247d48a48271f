paddle_test(ir_test paddle_ir)

paddle_example_test(ir_installed_example cpp toy_opt)
add_test(NAME ir_docs_examples
         COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/docs_examples.cmake)
