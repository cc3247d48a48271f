// passes: transfer_dtypes
{
    (%0) = "pd_op.data" () {name:"x"} : () -> builtin.tensor<2xf64>
    (%1) = "pd_op.data" () {name:"y"} : () -> builtin.tensor<2xf64>
    (%2) = "pd_op.add" (%0, %1) {} : (builtin.tensor<2xf64>, builtin.tensor<2xf64>) -> builtin.tensor<2xf64>
    (%3) = "pd_op.multiply" (%2, %0) {} : (builtin.tensor<2xf64>, builtin.tensor<2xf64>) -> builtin.tensor<2xf64>
    (%4) = "pd_op.cast" (%3) {dtype:(pd_op.DataType)float64} : (builtin.tensor<2xf64>) -> builtin.tensor<2xf64>
    () = "pd_op.fetch" (%4) {name:"out"} : (builtin.tensor<2xf64>) -> ()
}
// expect: unchanged
