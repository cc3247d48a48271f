paddle_library(paddle_shape DEPS paddle_common)
