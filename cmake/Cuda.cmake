# Looks for nvcc and for the headers of CUDA, cuBLAS and cuDNN. Without any of them, the project
# builds all the same, and finds no GPU.

option(PADDLE_WITH_CUDA "Support NVIDIA GPUs if the CUDA toolkit and cuDNN are found" ON)
set(PADDLE_CUDA_FOUND OFF)
if(PADDLE_WITH_CUDA)
  find_program(PADDLE_NVCC nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
  file(REAL_PATH ${PADDLE_NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH PADDLE_CUDA_BIN)
  find_path(PADDLE_CUDA_INCLUDE_DIR cublasLt.h HINTS ${PADDLE_CUDA_BIN}/../include)
  find_path(PADDLE_CUDNN_INCLUDE_DIR cudnn_graph.h HINTS ${PADDLE_CUDA_BIN}/../include)
  if(PADDLE_NVCC AND PADDLE_CUDA_INCLUDE_DIR AND PADDLE_CUDNN_INCLUDE_DIR)
    set(PADDLE_CUDA_FOUND ON)
    set(PADDLE_CUDA_OPTIONS -isystem${PADDLE_CUDA_INCLUDE_DIR} -isystem${PADDLE_CUDNN_INCLUDE_DIR})
  endif()
endif()
message(STATUS "GPU support: ${PADDLE_CUDA_FOUND}")
