// passes: pd_op_to_kernel_pass

// case: each op gets a kernel key, and a cast is an op of its own
%x = pd_op.data : float32[2]
%i = pd_op.data : int32[2]
%y = pd_op.add %x %i
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2]
%1 = pd_op.data : int32[2]
%2 = pd_kernel.phi_kernel %1 dtype=float32 is_inserted=true kernel_key=<backend:CPU|layout:NCHW|dtype:int32> op_name=pd_op.cast : float32[2]
%3 = pd_kernel.phi_kernel %0 %2 kernel_key=<backend:CPU|layout:NCHW|dtype:float32> op_name=pd_op.add : float32[2]
pd_op.fetch %3
