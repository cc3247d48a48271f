paddle_library(paddle_ir DEPS paddle_common)
