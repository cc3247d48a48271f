# With both libraries, it also shows that two copies of our flags can share a process.
paddle_test(inference_test paddle_engine paddle_flags paddle_inference ${GFLAGS_LIBRARY})
paddle_example_test(inference_installed_example cpp_inference read_digit
                    ${PROJECT_SOURCE_DIR}/examples/digits)
