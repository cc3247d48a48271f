// passes: decompose

// case: dynamic extents become symbols, and what is assumed of them a guard
%x = pd_op.data : float32[-1,3]
%y = pd_op.data : float32[-1,1]
%list = builtin.combine %x %y
%both = pd_op.concat %list axis=1
pd_op.fetch %both
// expect:
%0 = pd_op.data : float32[-1,3]
%1 = prim.bind %0 symbols=[S0] : float32[S0,3]
%2 = pd_op.data : float32[-1,1]
%3 = prim.bind %2 symbols=[S1] : float32[S1,1]
prim.guard zero=S0-S1
%4 = prim.concat %1 %3 axis=1 : float32[S0,4]
pd_op.fetch %4

// case: arithmetic on shapes leaves no op behind
%x = pd_op.data : float32[-1,3]
%one = pd_op.data : float32[1,1]
%shape = pd_op.shape64 %x
%doubled = pd_op.add %shape %shape
%y = pd_op.expand %one %doubled
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[-1,3]
%1 = prim.bind %0 symbols=[S0] : float32[S0,3]
%2 = pd_op.data : float32[1,1]
%3 = prim.bind %2 symbols=[] : float32[1,1]
%4 = prim.broadcast %3 shape=[2*S0,6] : float32[2*S0,6]
pd_op.fetch %4

// case: constants fold, and a known condition picks its branch
%x = pd_op.data : float32[2]
%two = pd_op.full shape=[1] value=2
%yes = pd_op.equal %two %two
%y = pd_op.if %yes : float32[2] {
  %four = pd_op.square %two
  %scaled = pd_op.multiply %x %four
  cf.yield %scaled
} {
  cf.yield %x
}
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2]
%1 = prim.bind %0 symbols=[] : float32[2]
%2 = prim.constant dtype=float32 shape=[1] values=[4] : float32[1]
%3 = prim.map %1 %2 fn=mul : float32[2]
pd_op.fetch %3

// passes: decompose eliminate_redundancy

// case: a carried value that grows gets a new symbol in each iteration
%x = pd_op.data : float32[-1]
%go = pd_op.full shape=[1] value=1 dtype=bool
%y = pd_op.while %go %x { %part
  %list = builtin.combine %part %x
  %longer = pd_op.concat %list
  %stop = pd_op.logical_not %go
  cf.yield %stop %longer
}
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[-1]
%1 = prim.bind %0 symbols=[S0] : float32[S0]
%2 = prim.constant dtype=bool shape=[1] values=[1] : bool[1]
%3 = prim.constant dtype=bool shape=[1] values=[0] : bool[1]
%4 = pd_op.while %2 %1 : float32[-1] { %5
  %6 = prim.bind %5 symbols=[N1] : float32[N1]
  %7 = prim.concat %6 %1 axis=0 : float32[S0+N1]
  cf.yield %3 %7
}
%8 = prim.bind %4 symbols=[N2] : float32[N2]
pd_op.fetch %8

// case: one size that is data leaves the rest of a joined shape known
%x = pd_op.data : float32[2,6]
%any = pd_op.data : int64[1]
%size = pd_op.clip %any min=2 max=2
%kept = pd_op.full_int_array value=[0,3]
%pieces = builtin.combine %kept %size
%shape = pd_op.concat %pieces axis=0
%y = pd_op.reshape %x %shape
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2,6]
%1 = prim.bind %0 symbols=[] : float32[2,6]
%2 = pd_op.data : int64[1]
%3 = prim.bind %2 symbols=[] : int64[1]
%4 = prim.constant dtype=int64 shape=[] values=[2] : int64[]
%5 = prim.map %3 %4 fn=max : int64[1]
%6 = prim.map %5 %4 fn=min : int64[1]
prim.read %6 symbols=[V0]
prim.guard nonnegative=V0
prim.guard zero=-6*V0+12
%7 = prim.reshape %1 shape=[2,3,V0] : float32[2,3,V0]
pd_op.fetch %7
