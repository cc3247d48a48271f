if(NOT PADDLE_CUDA_FOUND)
  return()
endif()
add_subdirectory(stand_in)
