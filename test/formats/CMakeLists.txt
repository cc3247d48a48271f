paddle_test(formats_test paddle_formats paddle_executor)
target_include_directories(formats_test SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
