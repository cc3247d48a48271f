# A project of its own, built against an installed paddle-ir:
#
#   cmake -S examples/cpp -B example -DCMAKE_PREFIX_PATH=<prefix>
#   cmake --build example && example/toy_opt
cmake_minimum_required(VERSION 3.25)
project(PaddleIRExample LANGUAGES CXX)

find_package(PaddleIR 0.1 REQUIRED)

add_executable(toy_opt main.cc toy_dialect.cc toy_passes.cc)
target_link_libraries(toy_opt PRIVATE PaddleIR::paddle_ir)
