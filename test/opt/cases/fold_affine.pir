// passes: fold_affine

// case: (x @ w + 1) * [2, 4] + 1 has one bias
%x = pd_op.data : float32[3,1]
%w = prim.constant values=[3,5] shape=[1,2] dtype=float32
%one = prim.constant values=[1] shape=[] dtype=float32
%scale = prim.constant values=[2,4] shape=[1,2] dtype=float32
%a = prim.matmul %x %w
%b = prim.map %a %one fn=add
%c = prim.map %b %scale fn=mul
%y = prim.map %c %one fn=add
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[3,1]
%1 = prim.constant dtype=float32 shape=[1,2] values=[6,20] : float32[1,2]
%2 = prim.matmul %0 %1 : float32[3,2]
%3 = prim.constant dtype=float32 shape=[1,2] values=[3,5] : float32[1,2]
%4 = prim.map %2 %3 fn=add : float32[3,2]
pd_op.fetch %4

// case: a scale before a grouped convolution moves into the filter
%x = pd_op.data : float32[1,4,4,4]
%w = builtin.parameter : float32[3,3,2,6]
%scale = prim.constant values=[1,2,3,4] shape=[1,1,1,4] dtype=float32
%a = prim.map %x %scale fn=mul
%y = prim.conv %a %w strides=[1,1] dilations=[1,1] pads=[1,1,1,1] groups=2
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,4,4,4]
%1 = builtin.parameter : float32[3,3,2,6]
%2 = prim.conv %0 %1 dilations=[1,1] groups=2 pads=[1,1,1,1] strides=[1,1] : float32[1,4,4,6]
pd_op.fetch %2

// case: a scale reaches the layer through a transpose
%x = pd_op.data : float32[3,1]
%w = prim.constant values=[3,5] shape=[1,2] dtype=float32
%scale = prim.constant values=[2,4] shape=[2,1] dtype=float32
%a = prim.matmul %x %w
%t = prim.transpose %a perm=[1,0]
%y = prim.map %t %scale fn=mul
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[3,1]
%1 = prim.constant dtype=float32 shape=[1,2] values=[6,20] : float32[1,2]
%2 = prim.matmul %0 %1 : float32[3,2]
%3 = prim.transpose %2 perm=[1,0] : float32[2,3]
pd_op.fetch %3

// case: a second user keeps the scale
%x = pd_op.data : float32[3,4]
%w = builtin.parameter : float32[4,5]
%two = prim.constant values=[2] shape=[] dtype=float32
%a = prim.matmul %x %w
%y = prim.map %a %two fn=mul
pd_op.fetch %y %a
// expect: unchanged

// case: a scale by row, and a division by zero, stay
%x = pd_op.data : float32[2,2]
%w = builtin.parameter : float32[2,2]
%rows = prim.constant values=[2,3] shape=[2,1] dtype=float32
%zero = prim.constant values=[0] shape=[] dtype=float32
%a = prim.matmul %x %w
%y = prim.map %a %rows fn=mul
%b = prim.matmul %x %w
%z = prim.map %b %zero fn=div
pd_op.fetch %y %z
// expect: unchanged

// case: a shift before padding stays
%x = pd_op.data : float32[1,4,4,2]
%w = builtin.parameter : float32[3,3,2,2]
%one = prim.constant values=[1] shape=[] dtype=float32
%a = prim.map %x fn=abs
%b = prim.map %a %one fn=add
%y = prim.conv %b %w strides=[1,1] dilations=[1,1] pads=[1,1,1,1] groups=1
pd_op.fetch %y
// expect: unchanged
