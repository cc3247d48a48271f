// passes: eliminate_redundancy

// case: equal ops merge, and unused ones go
%x = pd_op.data : float32[2]
%w = builtin.parameter : float32[2]
%a = prim.map %x fn=abs
%b = prim.map %x fn=abs
%unused = prim.map %a %w fn=mul
%y = prim.map %a %b fn=add
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[2]
%1 = prim.map %0 fn=abs : float32[2]
%2 = prim.map %1 %1 fn=add : float32[2]
pd_op.fetch %2

// case: ops that differ, or that lie in different branches, stay apart
%x = pd_op.data : float32[2]
%flag = pd_op.data : bool[1]
%y = pd_op.if %flag : float32[2] {
  %a = prim.map %x fn=abs
  cf.yield %a
} {
  %b = prim.map %x fn=abs
  cf.yield %b
}
%c = prim.map %x fn=abs
%d = prim.map %x fn=neg
pd_op.fetch %y %c %d
// expect: unchanged
