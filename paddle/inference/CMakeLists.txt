# The engine behind both APIs.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(paddle_engine STATIC ${sources})
target_link_libraries(paddle_engine PUBLIC paddle_formats paddle_lowering paddle_executor
                                    PRIVATE paddle_flags)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS
                                                  PADDLE_IR_VERSION="${PROJECT_VERSION}")
