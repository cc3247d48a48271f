// passes: pd_op_to_kernel_pass,inplace_pass
{
    (%0) = "pd_op.data" () {name:"x"} : () -> builtin.tensor<2xf32>
    (%1) = "pd_op.relu" (%0) {} : (builtin.tensor<2xf32>) -> builtin.tensor<2xf32>
    (%2) = "prim.update_slice" (%1, %0) {sizes:[(Int64)2],starts:[(Int64)0],steps:[(Int64)1]} : (builtin.tensor<2xf32>, builtin.tensor<2xf32>) -> builtin.tensor<2xf32>
    () = "pd_op.fetch" (%2) {name:"out"} : (builtin.tensor<2xf32>) -> ()
}
// expect:
{
    (%0) = "pd_op.data" () {name:"x",origin_id:(Int64)0} : () -> pd_kernel.cpu_tensor<2xf32>
    (%1) = "pd_kernel.phi_kernel" (%0) {kernel_key:(pd_kernel.KernelKey)<backend:CPU|layout:NCHW|dtype:float32>,kernel_name:"relu",op_name:"pd_op.relu",origin_id:(Int64)1} : (pd_kernel.cpu_tensor<2xf32>) -> pd_kernel.cpu_tensor<2xf32>
    (%2) = "pd_kernel.phi_kernel" (%1, %0) {is_inplace:true,kernel_key:(pd_kernel.KernelKey)<backend:CPU|layout:NCHW|dtype:float32>,kernel_name:"update_slice",op_name:"prim.update_slice",origin_id:(Int64)2,sizes:[(Int64)2],starts:[(Int64)0],steps:[(Int64)1]} : (pd_kernel.cpu_tensor<2xf32>, pd_kernel.cpu_tensor<2xf32>) -> pd_kernel.cpu_tensor<2xf32>
    () = "pd_op.fetch" (%2) {name:"out",origin_id:(Int64)3} : (pd_kernel.cpu_tensor<2xf32>) -> ()
}
