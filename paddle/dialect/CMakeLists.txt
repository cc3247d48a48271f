find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

set(generated_root ${PROJECT_BINARY_DIR}/generated)
set(generated ${generated_root}/paddle/dialect)
file(GLOB families CONFIGURE_DEPENDS */*.yaml)
file(GLOB_RECURSE generator ${PROJECT_SOURCE_DIR}/tools/op_gen/*.py
                            ${PROJECT_SOURCE_DIR}/tools/op_gen/*.j2)

set(outputs ${generated}/families.h)
foreach(family IN LISTS families)
  file(RELATIVE_PATH stem ${CMAKE_CURRENT_SOURCE_DIR} ${family})
  cmake_path(REMOVE_EXTENSION stem)
  list(APPEND outputs ${generated}/${stem}.h ${generated}/${stem}_ops.h ${generated}/${stem}_ops.cc)
endforeach()
add_custom_command(
  OUTPUT ${outputs}
  COMMAND Python::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/op_gen/generate.py ${generated} ${families}
  DEPENDS ${families} ${generator}
  COMMENT "Generating ops from YAML")

paddle_library(paddle_dialect DEPS paddle_ir paddle_kernels)
target_sources(paddle_dialect PRIVATE ${outputs})
target_include_directories(paddle_dialect PUBLIC $<BUILD_INTERFACE:${generated_root}>)
# Tables and forwarding: optimising them for speed would triple their build time for nothing.
set_source_files_properties(${outputs} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
