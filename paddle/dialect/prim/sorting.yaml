# Ordering and searching. NaN is above every number and equal to itself. These have plain kernels
# only, and their indices are int64.

# The k largest or smallest elements along the last axis, the best first. Ties go to the lowest
# index, so with k as the whole extent this is a stable sort.
- op: top_k
  args: (Tensor x, Dim k, bool largest)
  output: Tensor(values), Tensor(indices)
  kernel: TopK
  dtypes: Ordered

# For each value, how many elements of the same row of `sorted` are below it, or, with `right`, not
# above it. Both are matrices.
- op: search_sorted
  args: (Tensor sorted, Tensor values, bool right)
  kernel: SearchSorted
  dtypes: Ordered

# Groups the equal rows of a matrix, in ascending order, or with `consecutive` only neighbours.
# Gives each group's first row, each row's group, and each group's size.
- op: group_rows
  args: (Tensor x, bool consecutive)
  output: Tensor(firsts), Tensor(groups), Tensor(counts)
  kernel: GroupRows
  dtypes: Ordered
