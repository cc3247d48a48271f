# One library under the names of NVIDIA's three. A process that has this folder on LD_LIBRARY_PATH
# finds a GPU.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(gpu_stand_in SHARED ${sources})
target_link_libraries(gpu_stand_in PRIVATE paddle_kernels)
target_compile_options(gpu_stand_in PRIVATE ${PADDLE_CUDA_OPTIONS} -march=native -ffp-contract=off
                                            -fno-math-errno)
target_link_options(gpu_stand_in PRIVATE LINKER:--exclude-libs=ALL)
set_target_properties(gpu_stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

file(STRINGS ${PADDLE_CUDA_INCLUDE_DIR}/cublas_api.h cublas REGEX "define CUBLAS_VER_MAJOR")
file(STRINGS ${PADDLE_CUDNN_INCLUDE_DIR}/cudnn_version.h cudnn REGEX "define CUDNN_MAJOR")
string(REGEX MATCH [0-9]+ cublas ${cublas})
string(REGEX MATCH [0-9]+ cudnn ${cudnn})
foreach(name libcublasLt.so.${cublas} libcudnn.so.${cudnn})
  file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
endforeach()
