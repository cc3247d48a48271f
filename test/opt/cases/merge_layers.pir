// passes: merge_layers

// case: two layers become one that is smaller
%x = pd_op.data : float32[2,5]
%v = builtin.parameter : float32[5,8]
%w = builtin.parameter : float32[8,4]
%a = prim.matmul %x %v
%y = prim.matmul %a %w
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2,5]
%1 = builtin.parameter : float32[5,4]
%2 = prim.matmul %0 %1 : float32[2,4]
pd_op.fetch %2

// case: a bottleneck stays
%x = pd_op.data : float32[2,8]
%v = builtin.parameter : float32[8,2]
%w = builtin.parameter : float32[2,8]
%a = prim.matmul %x %v
%y = prim.matmul %a %w
pd_op.fetch %y
// expect: unchanged

// case: channels are mixed after a sum over pixels
%x = pd_op.data : float32[1,4,4,3]
%w = builtin.parameter : float32[1,1,3,6]
%a = prim.conv %x %w strides=[1,1] dilations=[1,1] pads=[0,0,0,0] groups=1
%y = prim.reduce %a fn=add axes=[1,2]
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,4,4,3]
%1 = prim.reduce %0 axes=[1,2] fn=add : float32[1,1,1,3]
%2 = builtin.parameter : float32[1,1,3,6]
%3 = prim.conv %1 %2 dilations=[1,1] groups=1 pads=[0,0,0,0] strides=[1,1] : float32[1,1,1,6]
pd_op.fetch %3

// case: convolutions of one input that are added become one
%x = pd_op.data : float32[1,4,4,2]
%v = builtin.parameter : float32[3,3,2,2]
%w = builtin.parameter : float32[1,1,2,2]
%a = prim.conv %x %v strides=[1,1] dilations=[1,1] pads=[1,1,1,1] groups=1
%b = prim.conv %x %w strides=[1,1] dilations=[1,1] pads=[0,0,0,0] groups=1
%y = prim.map %a %b fn=add
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,4,4,2]
%1 = builtin.parameter : float32[3,3,2,2]
%2 = prim.conv %0 %1 dilations=[1,1] groups=1 pads=[1,1,1,1] strides=[1,1] : float32[1,4,4,2]
%3 = prim.constant dtype=float32 shape=[] values=[0] : float32[]
%4 = prim.map %2 %3 fn=add : float32[1,4,4,2]
pd_op.fetch %4

// case: windows that cross stay apart
%x = pd_op.data : float32[1,4,4,2]
%v = builtin.parameter : float32[3,1,2,2]
%w = builtin.parameter : float32[1,3,2,2]
%a = prim.conv %x %v strides=[1,1] dilations=[1,1] pads=[1,0,1,0] groups=1
%b = prim.conv %x %w strides=[1,1] dilations=[1,1] pads=[0,1,0,1] groups=1
%y = prim.map %a %b fn=add
pd_op.fetch %y
// expect: unchanged
