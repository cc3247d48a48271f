// passes: mix_before_upsampling

// case: channels are mixed before an upsampling
%x = pd_op.data : float32[1,2,2,6]
%w = builtin.parameter : float32[1,1,6,3]
%large = prim.repeat %x factors=[1,2,2,1]
%y = prim.conv %large %w strides=[1,1] dilations=[1,1] pads=[0,0,0,0] groups=1
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,2,2,6]
%1 = builtin.parameter : float32[1,1,6,3]
%2 = prim.conv %0 %1 dilations=[1,1] groups=1 pads=[0,0,0,0] strides=[1,1] : float32[1,2,2,3]
%3 = prim.repeat %2 factors=[1,2,2,1] : float32[1,4,4,3]
pd_op.fetch %3

// case: the upsampled part of a concatenation is mixed on its own
%x = pd_op.data : float32[1,2,2,16]
%skip = pd_op.data : float32[1,4,4,8]
%w = builtin.parameter : float32[1,1,24,3]
%large = prim.repeat %x factors=[1,2,2,1]
%both = prim.concat %large %skip axis=3
%y = prim.conv %both %w strides=[1,1] dilations=[1,1] pads=[0,0,0,0] groups=1
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,2,2,16]
%1 = pd_op.data : float32[1,4,4,8]
%2 = builtin.parameter : float32[1,1,16,3]
%3 = prim.conv %0 %2 dilations=[1,1] groups=1 pads=[0,0,0,0] strides=[1,1] : float32[1,2,2,3]
%4 = prim.repeat %3 factors=[1,2,2,1] : float32[1,4,4,3]
%5 = builtin.parameter : float32[1,1,8,3]
%6 = prim.conv %1 %5 dilations=[1,1] groups=1 pads=[0,0,0,0] strides=[1,1] : float32[1,4,4,3]
%7 = prim.map %4 %6 fn=add : float32[1,4,4,3]
pd_op.fetch %7

// case: a 3x3 window on doubled pixels is four 2x2 windows
%x = pd_op.data : float32[1,2,3,16]
%w = builtin.parameter : float32[3,3,16,2]
%large = prim.repeat %x factors=[1,2,2,1]
%y = prim.conv %large %w strides=[1,1] dilations=[1,1] pads=[1,1,1,1] groups=1
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,2,3,16]
%1 = builtin.parameter : float32[2,2,16,8]
%2 = prim.conv %0 %1 dilations=[1,1] groups=1 pads=[1,1,1,1] strides=[1,1] : float32[1,3,4,8]
%3 = prim.reshape %2 shape=[1,3,4,2,4] : float32[1,3,4,2,4]
%4 = prim.transpose %3 perm=[0,1,3,2,4] : float32[1,3,2,4,4]
%5 = prim.reshape %4 shape=[1,6,8,2] : float32[1,6,8,2]
%6 = prim.slice %5 sizes=[1,4,8,2] starts=[0,1,0,0] steps=[1,1,1,1] : float32[1,4,8,2]
%7 = prim.slice %6 sizes=[1,4,6,2] starts=[0,0,1,0] steps=[1,1,1,1] : float32[1,4,6,2]
pd_op.fetch %7

// case: pixels that are tripled stay
%x = pd_op.data : float32[1,2,3,16]
%w = builtin.parameter : float32[3,3,16,2]
%large = prim.repeat %x factors=[1,3,3,1]
%y = prim.conv %large %w strides=[1,1] dilations=[1,1] pads=[1,1,1,1] groups=1
pd_op.fetch %y
// expect: unchanged

// case: a shift after the upsampling is not linear
%x = pd_op.data : float32[1,2,2,16]
%shift = pd_op.data : float32[1,4,4,1]
%w = builtin.parameter : float32[1,1,16,3]
%large = prim.repeat %x factors=[1,2,2,1]
%sum = prim.map %large %shift fn=add
%y = prim.conv %sum %w strides=[1,1] dilations=[1,1] pads=[0,0,0,0] groups=1
pd_op.fetch %y
// expect: unchanged
