# Only this test has LLVM's AArch64 back end, to see that NEON code can be generated.
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
llvm_map_components_to_libnames(aarch64 AArch64CodeGen AArch64Desc AArch64Info)

paddle_test(cinn_test paddle_engine paddle_cinn ${aarch64})
if(PADDLE_CUDA_FOUND)
  paddle_use_stand_in(cinn_test)
endif()
