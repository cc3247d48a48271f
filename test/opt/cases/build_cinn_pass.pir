// passes: build_cinn_pass

// case: an unsupported op parts two groups, and the others wait for the later one
%x = pd_op.data : float32[4]
%a = prim.map %x fn=abs
%b = prim.map %x fn=neg
%c = prim.map %a fn=sin
%y = prim.map %b %c fn=add
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[4]
%1 = cinn_op.group : float32[4] {
  %2 = prim.map %0 fn=abs : float32[4]
  cf.yield %2
}
%3 = prim.map %1 fn=sin : float32[4]
%4 = cinn_op.group : float32[4] {
  %5 = prim.map %0 fn=neg : float32[4]
  %6 = prim.map %5 %3 fn=add : float32[4]
  cf.yield %6
}
pd_op.fetch %4

// case: a branch has groups of its own
%x = pd_op.data : float32[4]
%flag = pd_op.data : bool[1]
%y = pd_op.if %flag : float32[4] {
  %a = prim.map %x fn=abs
  cf.yield %a
} {
  cf.yield %x
}
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[4]
%1 = pd_op.data : bool[1]
%2 = pd_op.if %1 : float32[4] {
  %3 = cinn_op.group : float32[4] {
    %4 = prim.map %0 fn=abs : float32[4]
    cf.yield %4
  }
  cf.yield %3
} {
  cf.yield %0
}
pd_op.fetch %2

// case: a reshape alone is no group
%x = pd_op.data : float32[4]
%y = prim.reshape %x shape=[2,2]
pd_op.fetch %y
// expect: unchanged
