add_executable(paddle-ir-opt main.cc)
target_link_libraries(paddle-ir-opt PRIVATE paddle_engine paddle_emitters ${GFLAGS_LIBRARY})
set_target_properties(paddle-ir-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
