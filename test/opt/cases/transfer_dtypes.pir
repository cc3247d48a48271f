// passes: transfer_dtypes

// case: the real operand is cast once, and the user's dtype stays
%x = pd_op.data : float64[2]
%z = pd_op.data : complex128[2]
%sum = pd_op.add %x %z : float64[2]
%product = pd_op.multiply %sum %x : float64[2]
%y = pd_op.cast %product dtype=float64
pd_op.fetch %y
// expect:
%0 = pd_op.data : float64[2]
%1 = pd_op.data : complex128[2]
%2 = pd_op.cast %0 dtype=complex128 is_inserted=true : complex128[2]
%3 = pd_op.add %2 %1 : complex128[2]
%4 = pd_op.multiply %3 %2 : complex128[2]
%5 = pd_op.cast %4 dtype=float64 : float64[2]
pd_op.fetch %5

// case: dtypes that agree need no cast
%x = pd_op.data : float64[2]
%y = pd_op.add %x %x
pd_op.fetch %y
// expect: unchanged
