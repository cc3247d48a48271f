// passes: transfer_dtypes
{
    (%0) = "pd_op.data" () {name:"x"} : () -> builtin.tensor<2xf64>
    (%1) = "pd_op.data" () {name:"y"} : () -> builtin.tensor<2xc128>
    (%2) = "pd_op.add" (%0, %1) {} : (builtin.tensor<2xf64>, builtin.tensor<2xc128>) -> builtin.tensor<2xf64>
    (%3) = "pd_op.multiply" (%2, %0) {} : (builtin.tensor<2xf64>, builtin.tensor<2xf64>) -> builtin.tensor<2xf64>
    (%4) = "pd_op.cast" (%3) {dtype:(pd_op.DataType)float64} : (builtin.tensor<2xf64>) -> builtin.tensor<2xf64>
    () = "pd_op.fetch" (%4) {name:"out"} : (builtin.tensor<2xf64>) -> ()
}
// expect:
{
    (%0) = "pd_op.data" () {name:"x"} : () -> builtin.tensor<2xf64>
    (%1) = "pd_op.data" () {name:"y"} : () -> builtin.tensor<2xc128>
    (%2) = "pd_op.cast" (%0) {dtype:(pd_op.DataType)complex128,is_inserted:true} : (builtin.tensor<2xf64>) -> builtin.tensor<2xc128>
    (%3) = "pd_op.add" (%2, %1) {} : (builtin.tensor<2xc128>, builtin.tensor<2xc128>) -> builtin.tensor<2xc128>
    (%4) = "pd_op.multiply" (%3, %2) {} : (builtin.tensor<2xc128>, builtin.tensor<2xc128>) -> builtin.tensor<2xc128>
    (%5) = "pd_op.cast" (%4) {dtype:(pd_op.DataType)float64} : (builtin.tensor<2xc128>) -> builtin.tensor<2xf64>
    () = "pd_op.fetch" (%5) {name:"out"} : (builtin.tensor<2xf64>) -> ()
}
