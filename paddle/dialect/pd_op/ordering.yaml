# Sorting, searching and counting. NaN ranks above every number, and ties go to the lowest index.

- op: topk
  args: (Tensor x, mutable Dim k = 1, int axis = -1, bool largest = true)
  output: Tensor(out), Tensor(indices)

- op: argsort
  args: (Tensor x, int axis = -1, bool descending = false)
  output: Tensor(out), Tensor(indices)
  decompose: "Topk(x, x.rank() == 0 ? 1 : x.dim(axis), axis, descending)"

- op: kthvalue
  args: (Tensor x, int k = 1, int axis = -1, bool keepdim = false)
  output: Tensor(out), Tensor(indices)

- op: mode
  args: (Tensor x, int axis = -1, bool keepdim = false)
  output: Tensor(out), Tensor(indices)

- op: median
  args: (Tensor x, int[] axis = [], bool keepdim = true, str mode = avg)
  output: Tensor(out), Tensor(medians)

- op: nanmedian
  args: (Tensor x, int[] axis = [], bool keepdim = true, str mode = avg)
  output: Tensor(out), Tensor(medians)

- op: searchsorted
  args: (Tensor sorted_sequence, Tensor values, bool out_int32 = false, bool right = false)

- op: unique
  args: (Tensor x, int[] axis = [], DataType dtype = int64, bool is_sorted = true)
  output: Tensor(out), Tensor(indices), Tensor(inverse), Tensor(counts)

- op: unique_consecutive
  args: (Tensor x, int[] axis = [], DataType dtype = int64)
  output: Tensor(out), Tensor(index), Tensor(counts)

- op: bincount
  args: (Tensor x, Tensor? weights, mutable Dim minlength = 0)

- op: histogram
  args: (Tensor input, Tensor? weight, int bins = 100, float min = 0, float max = 0,
    bool density = false)
  dtypes: OrderedNumber
