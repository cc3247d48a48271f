// passes: hoist_invariants

// case: what no iteration changes leaves the loop
%x = pd_op.data : float32[1]
%limit = prim.constant values=[9] shape=[1] dtype=float32
%go = prim.map %x %limit fn=less
%y = pd_op.while %go %x { %sum
  %step = prim.map %x fn=exp
  %next = prim.map %sum %step fn=add
  %more = prim.map %next %limit fn=less
  cf.yield %more %next
}
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1]
%1 = prim.constant dtype=float32 shape=[1] values=[9] : float32[1]
%2 = prim.map %0 %1 fn=less : bool[1]
%3 = prim.map %0 fn=exp : float32[1]
%4 = pd_op.while %2 %0 : float32[1] { %5
  %6 = prim.map %5 %3 fn=add : float32[1]
  %7 = prim.map %6 %1 fn=less : bool[1]
  cf.yield %7 %6
}
pd_op.fetch %4

// case: what a branch guards stays in the branch
%x = pd_op.data : float32[1]
%limit = prim.constant values=[9] shape=[1] dtype=float32
%go = prim.map %x %limit fn=less
%y = pd_op.while %go %x { %sum
  %small = prim.map %sum %limit fn=less
  %next = pd_op.if %small : float32[1] {
    %twice = prim.map %limit %limit fn=add
    cf.yield %twice
  } {
    cf.yield %sum
  }
  cf.yield %small %next
}
pd_op.fetch %y
// expect: unchanged

// case: a value that is carried unchanged does not vary
%x = pd_op.data : float32[1]
%limit = prim.constant values=[9] shape=[1] dtype=float32
%go = prim.map %x %limit fn=less
%y %z = pd_op.while %go %x %x { %sum %kept
  %step = prim.map %kept fn=exp
  %next = prim.map %sum %step fn=add
  %more = prim.map %next %limit fn=less
  cf.yield %more %next %kept
}
pd_op.fetch %y
// expect:
%0 = pd_op.data : float32[1]
%1 = prim.constant dtype=float32 shape=[1] values=[9] : float32[1]
%2 = prim.map %0 %1 fn=less : bool[1]
%3 = prim.map %0 fn=exp : float32[1]
%4 %5 = pd_op.while %2 %0 %0 : float32[1] float32[1] { %6 %7
  %8 = prim.map %6 %3 fn=add : float32[1]
  %9 = prim.map %8 %1 fn=less : bool[1]
  cf.yield %9 %8 %0
}
pd_op.fetch %4
