// passes: pd_op_to_kernel_pass inplace_pass

// case: a value may be overwritten at its last use, but an input never
%x = pd_op.data : float32[2]
%first = pd_op.data : float32[1]
%a = prim.update_slice %x %first starts=[0] sizes=[1] steps=[1]
%y = prim.update_slice %a %first starts=[1] sizes=[1] steps=[1]
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2]
%1 = pd_op.data : float32[1]
%2 = pd_kernel.phi_kernel %0 %1 kernel_key=<backend:CPU|layout:NCHW|dtype:float32> op_name=prim.update_slice sizes=[1] starts=[0] steps=[1] : float32[2]
%3 = pd_kernel.phi_kernel %2 %1 is_inplace=true kernel_key=<backend:CPU|layout:NCHW|dtype:float32> op_name=prim.update_slice sizes=[1] starts=[1] steps=[1] : float32[2]
pd_op.fetch %3
