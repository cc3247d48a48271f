if(NOT PADDLE_CUDA_FOUND)
  return()
endif()
add_subdirectory(stand_in)

# A test program finds the stand-in by its run path, unless LD_LIBRARY_PATH names a real driver.
function(paddle_use_stand_in test)
  add_dependencies(${test} gpu_stand_in)
  set_property(TARGET ${test} APPEND PROPERTY BUILD_RPATH $<TARGET_FILE_DIR:gpu_stand_in>)
endfunction()

paddle_test(gpu_test paddle_engine paddle_inference)
paddle_use_stand_in(gpu_test)

# The stand-in and the product have only the headers in common with NVIDIA's libraries.
find_library(PADDLE_CUDA_STUB cuda HINTS ${PADDLE_CUDA_BIN}/.. PATH_SUFFIXES lib64/stubs lib/stubs)
find_library(PADDLE_CUBLAS cublasLt HINTS ${PADDLE_CUDA_BIN}/.. PATH_SUFFIXES lib64 lib)
find_library(PADDLE_CUDNN cudnn HINTS ${PADDLE_CUDA_BIN}/.. PATH_SUFFIXES lib64 lib)
if(PADDLE_CUDA_STUB AND PADDLE_CUBLAS AND PADDLE_CUDNN)
  add_test(NAME gpu.symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh $<TARGET_FILE:gpu_stand_in>
                                    ${PADDLE_CUDA_STUB} ${PADDLE_CUBLAS} ${PADDLE_CUDNN})
endif()
