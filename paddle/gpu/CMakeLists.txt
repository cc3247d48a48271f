# Only NVIDIA's headers and compiler are used here. Its libraries are loaded at run time.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
if(PADDLE_CUDA_FOUND)
  file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cc)
  list(FILTER sources EXCLUDE REGEX "/no_cuda\\.cc$")
  set(ptx ${PROJECT_BINARY_DIR}/generated/paddle/gpu/ordering.ptx)
  cmake_path(GET ptx PARENT_PATH ptx_folder)
  file(MAKE_DIRECTORY ${ptx_folder})
  add_custom_command(
    OUTPUT ${ptx}
    COMMAND ${PADDLE_NVCC} --ptx --std=c++17 --gpu-architecture=compute_75
            -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/cuda/ordering.cu -o ${ptx}
    DEPENDS cuda/ordering.cu ordering_kernels.h
    VERBATIM)
  set_source_files_properties(cuda/ordering_ptx.cc PROPERTIES OBJECT_DEPENDS ${ptx}
                              COMPILE_DEFINITIONS PADDLE_ORDERING_PTX="${ptx}")
  set_source_files_properties(${cuda_sources} PROPERTIES COMPILE_OPTIONS "${PADDLE_CUDA_OPTIONS}")
endif()

add_library(paddle_gpu STATIC ${sources} ${cuda_sources})
target_link_libraries(paddle_gpu PUBLIC paddle_kernels PRIVATE paddle_flags ${CMAKE_DL_LIBS})

if(SKBUILD AND PADDLE_CUDA_FOUND)
  # The wheel holds CUB's code, as PTX. Its licence is the first comment of its header.
  find_file(PADDLE_CUB_HEADER cub/cub.cuh HINTS ${PADDLE_CUDA_INCLUDE_DIR} PATH_SUFFIXES cccl REQUIRED)
  file(READ ${PADDLE_CUB_HEADER} header)
  string(FIND "${header}" "*/" end)
  string(SUBSTRING "${header}" 0 ${end} licence)
  file(WRITE ${SKBUILD_METADATA_DIR}/licenses/third_party/cub/LICENSE "${licence}*/\n")
endif()
