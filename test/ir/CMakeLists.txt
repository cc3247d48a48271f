paddle_test(ir_test paddle_ir)

paddle_example_test(ir_installed_example cpp toy_opt)
paddle_docs_test(ir examples/cpp/* test/ir/*.cc)
