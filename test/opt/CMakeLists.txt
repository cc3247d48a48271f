paddle_test(pass_test paddle_engine paddle_cinn)

add_test(NAME opt.model
         COMMAND paddle-ir-opt --passes=decompose,build_cinn_pass
                 ${PROJECT_SOURCE_DIR}/examples/digits/inference.json)
set_tests_properties(opt.model PROPERTIES PASS_REGULAR_EXPRESSION "cinn_op.group.*prim.conv")
add_test(NAME opt.round_trip
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/round_trip.sh $<TARGET_FILE:paddle-ir-opt>
                 ${PROJECT_SOURCE_DIR}/examples/digits/inference.json)
add_test(NAME opt.unknown_pass COMMAND paddle-ir-opt --passes=typo -)
set_tests_properties(opt.unknown_pass PROPERTIES PASS_REGULAR_EXPRESSION "typo.*transfer_dtypes")

paddle_docs_test(adding-a-pass test/opt/cases/* paddle/transforms/* paddle/inference/pipeline.cc)
