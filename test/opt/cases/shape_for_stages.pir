// passes: shape_for_stages

// case: a large image is summed row by row
%x = pd_op.data : float32[1,128,128,8]
%y = prim.reduce %x fn=add axes=[1,2]
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,128,128,8]
%1 = prim.reduce %0 axes=[2] fn=add : float32[1,128,1,8]
%2 = prim.reduce %1 axes=[1] fn=add : float32[1,1,1,8]
pd_op.fetch %2

// case: a small one is summed at once
%x = pd_op.data : float32[1,4,4,8]
%y = prim.reduce %x fn=add axes=[1,2]
pd_op.fetch %y
// expect: unchanged

// case: a channel multiplier becomes a repeat
%x = pd_op.data : float32[1,4,4,2]
%w = builtin.parameter : float32[3,3,1,6]
%y = prim.conv %x %w strides=[1,1] dilations=[1,1] pads=[0,0,0,0] groups=2
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,4,4,2]
%1 = prim.repeat %0 factors=[1,1,1,3] : float32[1,4,4,6]
%2 = builtin.parameter : float32[3,3,1,6]
%3 = prim.conv %1 %2 dilations=[1,1] groups=6 pads=[0,0,0,0] strides=[1,1] : float32[1,2,2,6]
pd_op.fetch %3
