option(PADDLE_BUILD_PYTHON "Build the Python package" ON)
if(NOT PADDLE_BUILD_PYTHON)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
# pybind11 comes from PyPI, because Debian's predates NumPy 2.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pybind11; print(pybind11.get_include())"
                OUTPUT_VARIABLE pybind11_include OUTPUT_STRIP_TRAILING_WHITESPACE
                RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  message(FATAL_ERROR "${Python_EXECUTABLE} has no pybind11. Install it with pip, or configure "
                      "with -DPADDLE_BUILD_PYTHON=OFF.")
endif()

file(GLOB bindings CONFIGURE_DEPENDS *.cc)
Python_add_library(paddle_python MODULE WITH_SOABI ${bindings})
target_include_directories(paddle_python SYSTEM PRIVATE ${pybind11_include})
target_link_libraries(paddle_python PRIVATE paddle_engine)
paddle_loads_codegen(paddle_python)
target_link_options(paddle_python PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# <build>/python is the whole package, made of links to the sources, for use as PYTHONPATH.
set(sources ${PROJECT_SOURCE_DIR}/python)
set(staged ${PROJECT_BINARY_DIR}/python)
set_target_properties(paddle_python PROPERTIES OUTPUT_NAME _core CXX_VISIBILITY_PRESET hidden
                                               LIBRARY_OUTPUT_DIRECTORY ${staged}/paddle_ir)
file(MAKE_DIRECTORY ${staged}/paddle_ir)
file(GLOB modules RELATIVE ${sources} CONFIGURE_DEPENDS ${sources}/paddle_ir/*)
list(FILTER modules EXCLUDE REGEX __pycache__)
foreach(path IN LISTS modules ITEMS paddle)
  file(CREATE_LINK ${sources}/${path} ${staged}/${path} SYMBOLIC)
endforeach()
file(CREATE_LINK ${sources} ${staged}/paddle_ir/dropin SYMBOLIC)

# In a wheel, `paddle` lies in a folder of its own, so that it never overwrites a real Paddle.
if(SKBUILD)
  install(TARGETS paddle_python paddle_codegen LIBRARY DESTINATION paddle_ir COMPONENT python)
  install(DIRECTORY ${sources}/paddle DESTINATION paddle_ir/dropin COMPONENT python
          PATTERN __pycache__ EXCLUDE)
  install(FILES ${sources}/paddle_ir.pth DESTINATION . COMPONENT python)
  include(${PROJECT_SOURCE_DIR}/third_party/Notices.cmake)
endif()
