cmake_minimum_required(VERSION 3.25)
project(PaddleIR VERSION 0.1.0 LANGUAGES C CXX)

option(PADDLE_BUILD_TESTS "Build the C++ tests" ON)
option(PADDLE_BUILD_FUZZERS "Build the libFuzzer targets, which need Clang" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Options)
include(Targets)
include(Cuda)

# Each folder uses only those before it.
set(PADDLE_LAYERS common ir shape runtime kernels gpu dialect formats lowering executor transforms
                  cinn inference pybind)
foreach(layer IN LISTS PADDLE_LAYERS)
  if(EXISTS ${PROJECT_SOURCE_DIR}/paddle/${layer}/CMakeLists.txt)
    add_subdirectory(paddle/${layer})
  endif()
endforeach()

add_subdirectory(tools/opt)
include(Install)

if(PADDLE_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  foreach(layer IN LISTS PADDLE_LAYERS)
    if(EXISTS ${PROJECT_SOURCE_DIR}/test/${layer}/CMakeLists.txt)
      add_subdirectory(test/${layer})
    endif()
  endforeach()
  add_subdirectory(test/opt)
endif()

if(PADDLE_BUILD_FUZZERS)
  add_subdirectory(test/fuzz)
endif()
