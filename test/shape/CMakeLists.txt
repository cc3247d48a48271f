paddle_test(shape_test paddle_shape)
