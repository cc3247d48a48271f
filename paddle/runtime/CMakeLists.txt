find_package(Threads REQUIRED)
paddle_library(paddle_runtime DEPS paddle_shape Threads::Threads)
if(PADDLE_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # This check reads the bytes before a function, and generated code may start a mapping.
  target_compile_options(paddle_runtime PRIVATE -fno-sanitize=function)
endif()
