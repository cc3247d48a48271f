# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where paddle-ir is installed> && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(ReadDigit LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 11)
find_package(PaddleIR REQUIRED)

add_executable(read_digit main.cc)
target_link_libraries(read_digit PRIVATE PaddleIR::paddle_inference)
