# Cached code is valid only for the generator that wrote it, which its sources identify.
file(GLOB generator CONFIGURE_DEPENDS
     codegen/* gpu/codegen/* gpu/kernel_plan.* stages/stage.* generator.h target.*)
set(generator_id ${PROJECT_BINARY_DIR}/generated/paddle/cinn/generator_id.h)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
add_custom_command(
  OUTPUT ${generator_id}
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${generator}" -DVERSION=${LLVM_PACKAGE_VERSION}
          -DOUTPUT=${generator_id} -P ${PROJECT_SOURCE_DIR}/cmake/GeneratorId.cmake
  DEPENDS ${generator}
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cc gpu/*.cc stages/*.cc)
add_library(paddle_cinn STATIC ${sources} ${generator_id})
target_link_libraries(paddle_cinn PUBLIC paddle_transforms paddle_lowering paddle_gpu
                                  PRIVATE paddle_flags ${CMAKE_DL_LIBS})

# All that needs LLVM. Tests and tools link these objects; the libraries load paddle_codegen.
llvm_map_components_to_libnames(llvm_libraries nativecodegen RuntimeDyld NVPTXCodeGen NVPTXDesc
                                NVPTXInfo)
file(GLOB sources CONFIGURE_DEPENDS codegen/*.cc gpu/codegen/*.cc)
add_library(paddle_emitters OBJECT ${sources})
target_link_libraries(paddle_emitters PUBLIC paddle_cinn ${llvm_libraries})
set_source_files_properties(codegen/code.cc codegen/assemble.cc gpu/codegen/thread_code.cc PROPERTIES
                            COMPILE_OPTIONS "-isystem;${LLVM_INCLUDE_DIRS}")

add_library(paddle_codegen MODULE)
target_link_libraries(paddle_codegen PRIVATE paddle_emitters)
# Exporting nothing else lets our LLVM live in one process with any other.
target_link_options(paddle_codegen PRIVATE LINKER:--wrap=arc4random
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/codegen/exports.map)
