// passes: build_cinn_pass compile_groups

// case: a group becomes a kernel that owns its weights
%x = pd_op.data : float32[2,4]
%w = builtin.parameter : float32[4,5]
%a = prim.matmul %x %w
%y = prim.map %a fn=abs
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2,4]
%1 = cinn_runtime.jit_kernel %0 kernel=matmul 4->5 : float32[2,5]
pd_op.fetch %1

// case: without a group there is nothing to compile
%x = pd_op.data : float32[4]
%y = prim.map %x fn=sin
pd_op.fetch %y
// expect: unchanged
