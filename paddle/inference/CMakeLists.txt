# The engine behind both APIs.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(paddle_engine STATIC ${sources})
target_link_libraries(paddle_engine PUBLIC paddle_formats paddle_lowering paddle_executor paddle_gpu
                                    PRIVATE paddle_cinn paddle_flags)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS
                                                  PADDLE_IR_VERSION="${PROJECT_VERSION}")

# libpaddle_inference: the C++ API. It holds all but the code generator, and exports only its own names.
add_library(paddle_inference SHARED api/config.cc api/predictor.cc)
target_link_libraries(paddle_inference PRIVATE paddle_engine)
paddle_loads_codegen(paddle_inference)
target_link_options(paddle_inference PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
target_sources(paddle_inference PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
               include/paddle_inference_api.h include/paddle/extension.h
               include/paddle/include/paddle_inference_api.h)
set_target_properties(paddle_inference PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
