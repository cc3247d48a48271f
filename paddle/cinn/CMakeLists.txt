find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
llvm_map_components_to_libnames(llvm_libraries nativecodegen RuntimeDyld NVPTXCodeGen NVPTXDesc
                                NVPTXInfo)

# Cached code is valid only for the generator that wrote it, which its sources identify.
file(GLOB generator CONFIGURE_DEPENDS codegen/* gpu/codegen/* gpu/kernel_plan.* stages/stage.* target.*)
set(generator_id ${PROJECT_BINARY_DIR}/generated/paddle/cinn/generator_id.h)
add_custom_command(
  OUTPUT ${generator_id}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${generator}" -DVERSION=${LLVM_PACKAGE_VERSION}
          -DOUTPUT=${generator_id} -P ${PROJECT_SOURCE_DIR}/cmake/GeneratorId.cmake
  DEPENDS ${generator}
  VERBATIM)

paddle_library(paddle_cinn DEPS paddle_transforms paddle_lowering paddle_gpu
               PRIVATE_DEPS ${llvm_libraries} paddle_flags)
target_sources(paddle_cinn PRIVATE ${generator_id})
set_source_files_properties(codegen/code.cc codegen/assemble.cc gpu/codegen/thread_code.cc PROPERTIES
                            COMPILE_OPTIONS "-isystem;${LLVM_INCLUDE_DIRS}")
