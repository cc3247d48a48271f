find_package(Eigen3 3.4 REQUIRED NO_MODULE)
paddle_library(paddle_kernels DEPS paddle_runtime PRIVATE_DEPS Eigen3::Eigen)
# At -O2, GCC vectorises only loops that leave no remainder.
target_compile_options(paddle_kernels PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
