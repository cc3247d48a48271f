// passes: use_integers

// case: a layer with weights that are not quantised stays
%x = pd_op.data : float32[2,8]
%low = prim.constant values=[-128] shape=[] dtype=float32
%high = prim.constant values=[127] shape=[] dtype=float32
%odd = prim.constant values=[0.123,0.7071,1.618,0.5772,2.718,0.3183,1.202,0.9159] shape=[8,1] dtype=float32
%a = prim.map %x fn=round
%b = prim.map %a %low fn=max
%q = prim.map %b %high fn=min
%y = prim.matmul %q %odd
pd_op.fetch %y
// expect: unchanged

// case: levels that do not fit int8 stay
%x = pd_op.data : float32[2,4]
%low = prim.constant values=[-512] shape=[] dtype=float32
%high = prim.constant values=[511] shape=[] dtype=float32
%w = prim.constant values=[127,-3,5,0] shape=[4,1] dtype=float32
%a = prim.map %x fn=round
%b = prim.map %a %low fn=max
%q = prim.map %b %high fn=min
%y = prim.matmul %q %w
pd_op.fetch %y
// expect: unchanged

// case: a layer that reads bytes gets whole weights, and its steps follow it
%x = pd_op.data : int8[2,4]
%step = prim.constant values=[0.5] shape=[] dtype=float32
%w = prim.constant values=[31.75,-0.75,1.25,0] shape=[4,1] dtype=float32
%q = prim.cast %x dtype=float32
%a = prim.map %q %step fn=mul
%y = prim.matmul %a %w
pd_op.fetch %y
// expect:
%0 = pd_op.data : int8[2,4]
%1 = prim.cast %0 dtype=float32 : float32[2,4]
%2 = prim.constant dtype=float32 shape=[4,1] values=[127,-3,5,0] : float32[4,1]
%3 = prim.matmul %1 %2 : float32[2,1]
%4 = prim.constant dtype=float32 shape=[1,1] values=[0.125] : float32[1,1]
%5 = prim.map %3 %4 fn=mul : float32[2,1]
pd_op.fetch %5
