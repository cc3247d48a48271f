// passes: sink_transposes

// case: transposes meet and cancel
%x = pd_op.data : float32[2,3,4]
%t = prim.transpose %x perm=[2,0,1]
%a = prim.map %t fn=abs
%both = prim.concat %a %t axis=0
%sum = prim.reduce %both fn=add axes=[1]
%y = prim.transpose %sum perm=[1,2,0]
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2,3,4]
%1 = prim.map %0 fn=abs : float32[2,3,4]
%2 = prim.concat %1 %0 axis=2 : float32[2,3,8]
%3 = prim.reduce %2 axes=[0] fn=add : float32[1,3,8]
pd_op.fetch %3

// case: the smaller operand is moved to suit the larger
%x = pd_op.data : float32[3,4]
%row = pd_op.data : float32[1,3]
%t = prim.transpose %x perm=[1,0]
%y = prim.map %t %row fn=add
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[3,4]
%1 = pd_op.data : float32[1,3]
%2 = prim.transpose %1 perm=[1,0] : float32[3,1]
%3 = prim.map %0 %2 fn=add : float32[3,4]
%4 = prim.transpose %3 perm=[1,0] : float32[4,3]
pd_op.fetch %4

// case: a reshape that joins swapped axes, and a product, care about the order
%x = pd_op.data : float32[3,4]
%t = prim.transpose %x perm=[1,0]
%flat = prim.reshape %t shape=[12]
%product = prim.matmul %t %x
pd_op.fetch %flat %product
// expect: unchanged
