// passes: simplify

// case: reshapes merge, and a transpose of unit axes is one
%x = pd_op.data : float32[6,1]
%t = prim.transpose %x perm=[1,0]
%y = prim.reshape %t shape=[2,3]
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[6,1]
%1 = prim.reshape %0 shape=[2,3] : float32[2,3]
pd_op.fetch %1

// case: broadcasts merge
%x = pd_op.data : float32[1,1]
%row = prim.broadcast %x shape=[1,3]
%y = prim.broadcast %row shape=[2,3]
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,1]
%1 = prim.broadcast %0 shape=[2,3] : float32[2,3]
pd_op.fetch %1

// case: a broadcast waits until after the arithmetic
%x = pd_op.data : float32[1,3]
%wide = prim.broadcast %x shape=[2,3]
%y = prim.map %wide fn=exp
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1,3]
%1 = prim.map %0 fn=exp : float32[1,3]
%2 = prim.broadcast %1 shape=[2,3] : float32[2,3]
pd_op.fetch %2

// case: concatenations flatten, and a slice finds its part
%a = pd_op.data : float32[2]
%b = pd_op.data : float32[3]
%inner = prim.concat %a %b axis=0
%all = prim.concat %inner %a axis=0
%part = prim.slice %all starts=[3] sizes=[2] steps=[1]
pd_op.fetch %all %part
// expect:
%0 = pd_op.data : float32[2]
%1 = pd_op.data : float32[3]
%2 = prim.concat %0 %1 %0 axis=0 : float32[7]
%3 = prim.slice %1 sizes=[2] starts=[1] steps=[1] : float32[2]
pd_op.fetch %2
pd_op.fetch %3

// case: a slice across two parts stays
%a = pd_op.data : float32[2]
%all = prim.concat %a %a axis=0
%part = prim.slice %all starts=[1] sizes=[2] steps=[1]
pd_op.fetch %part
// expect: unchanged

// case: neutral constants vanish, and a small power is a product
%x = pd_op.data : float32[4]
%one = prim.constant values=[1] shape=[] dtype=float32
%three = prim.constant values=[3] shape=[] dtype=float32
%same = prim.map %one %x fn=mul
%y = prim.map %same %three fn=pow
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[4]
%1 = prim.map %0 %0 fn=mul : float32[4]
%2 = prim.map %1 %0 fn=mul : float32[4]
pd_op.fetch %2

// case: 1 / x is not x
%x = pd_op.data : float32[4]
%one = prim.constant values=[1] shape=[] dtype=float32
%y = prim.map %one %x fn=div
pd_op.fetch %y
// expect: unchanged
