find_package(Threads REQUIRED)
paddle_library(paddle_runtime DEPS paddle_shape Threads::Threads)
