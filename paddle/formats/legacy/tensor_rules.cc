// Making, reshaping, indexing and sorting tensors, and tensor arrays.
#include "paddle/formats/legacy/op_translator.h"

namespace pir::legacy {
namespace {

void FillConstant(OpTranslator& op) {
  const bool is_static =
      !op.HasInput("ValueTensor") && !op.HasInput("ShapeTensor") && !op.HasInput("ShapeTensorList");
  if (is_static) return op.Emit();
  op.Emit("full_with_tensor(ValueTensor/str_value/value/0, ShapeTensor/ShapeTensorList/shape)");
}

void Assign(OpTranslator& op) { op.InputIsArray("X") ? op.Emit("assign_array(X)") : op.Emit(); }

void SplitTensor(OpTranslator& op) {
  if (op.Int("num", 0) <= 0) return op.Emit();
  op.Emit("split_with_num(X, AxisTensor/axis/0, ~SectionsTensorList)");
}

void Slice(OpTranslator& op) {
  if (!op.InputIsArray("Input")) return op.Emit();
  if (op.IntList("decrease_axis").empty()) {
    return op.Emit(
        "slice_array(Input, StartsTensorList/StartsTensor/starts, EndsTensorList/EndsTensor/ends)");
  }
  op.Emit(
      "slice_array_dense(Input, StartsTensorList/StartsTensor/starts, ~EndsTensorList, "
      "~EndsTensor)");
}

void SetValue(OpTranslator& op) {
  if (!op.HasInput("ValueTensor")) return op.Emit();
  op.Emit(
      "set_value_with_tensor(Input, ValueTensor, StartsTensorList/starts, EndsTensorList/ends, "
      "StepsTensorList/steps, legacy_ends=1)");
}

void TrilTriu(OpTranslator& op) { op.Int("lower", 1) ? op.Emit() : op.Emit("triu(X)"); }

void RepeatInterleave(OpTranslator& op) {
  if (!op.HasInput("RepeatsTensor")) return op.Emit();
  op.Emit("repeat_interleave_with_tensor_index(X, RepeatsTensor, axis=dim)");
}

// Its ids end in an axis of extent 1.
void LookupTable(OpTranslator& op) {
  op.SetInput("Ids", op.Compute("squeeze(Ids, -1)")->result(0));
  op.Emit();
}

// So do these.
void OneHot(OpTranslator& op) {
  op.SetInput("X", op.Compute("squeeze(X, -1)")->result(0));
  op.Emit();
}

void WriteToArray(OpTranslator& op) {
  op.SetInput("Array", op.ReadOutput("Out"));
  op.Emit();
}

constexpr Rule kRules[] = {
    // Making tensors.
    {"fill_constant", "full(value=str_value/value/0)", FillConstant},
    {"fill_constant_batch_size_like", "full_batch_size_like(Input, value=str_value/value)"},
    {"fill_any_like", "full_like(X, value)"},
    {"fill_zeros_like", "full_like(X, 0)"},
    {"assign_value",
     "(values=values/fp32_values/int32_values/int64_values/bool_values/fp64_values)"},
    {"assign", "(X)", Assign},
    {"share_data memcpy memcpy_d2h memcpy_h2d", "(X)"},
    {"empty", "(ShapeTensor/ShapeTensorList/shape)"},
    {"eye", "(num_rows, num_columns)"},
    {"range", "arange(Start, End, Step)"},
    {"linspace", "(Start, Stop, Num)"},
    {"logspace", "(Start, Stop, Num, Base)"},
    {"bernoulli", "(X)"},
    {"multinomial", "(X, num_samples)"},
    {"gaussian_random", "gaussian(ShapeTensor/ShapeTensorList/shape)"},
    {"uniform_random", "uniform(ShapeTensor/ShapeTensorList/shape, min, max)"},
    {"randint", "(ShapeTensor/ShapeTensorList/shape)"},
    {"meshgrid broadcast_tensors", "(X)"},
    {"one_hot_v2", "one_hot(X, depth_tensor/depth)"},
    {"one_hot", "(X, depth_tensor/depth)", OneHot},
    {"sequence_mask", "(X, MaxLenTensor/maxlen) -> Y"},
    {"tril_triu", "tril(X)", TrilTriu},
    {"tril_indices triu_indices", "() -> out"},
    {"randperm", "()"},
    {"diag_v2", "diag(X)"},
    {"diag_embed diagonal", "(Input)"},
    {"shape", "(Input)"},
    {"size", "numel(Input) -> Out[1]"},
    {"is_empty", "(X) -> Out[1]"},

    // Moving elements.
    {"reshape reshape2", "reshape(X, ShapeTensor/Shape/shape)"},
    {"transpose transpose2", "transpose(X, perm=axis)"},
    {"squeeze squeeze2", "squeeze(X, axes) -> Out[1]"},
    {"unsqueeze unsqueeze2", "unsqueeze(X, AxesTensorList/AxesTensor/axes)"},
    {"flatten_contiguous_range", "flatten(X)"},
    {"flatten flatten2", "flatten2(X)"},
    {"expand_v2", "expand(X, expand_shapes_tensor/Shape/shape)"},
    {"expand_as_v2", "expand_as(X, Y/target_tensor)"},
    {"expand", "tile(X, expand_times_tensor/ExpandTimes/expand_times)"},
    {"tile", "(X, repeat_times_tensor/RepeatTimes/repeat_times)"},
    {"repeat_interleave", "(X, repeats=Repeats, axis=dim)", RepeatInterleave},
    {"concat", "(X, AxisTensor/axis/0)"},
    {"stack unstack", "(X) -> Y"},
    {"unbind", "(X)"},
    {"split", "(X, SectionsTensorList/sections, AxisTensor/axis/0)", SplitTensor},
    {"flip reverse", "flip(X, axis=axis/dims)"},
    {"roll", "(X, ShiftsTensor/shifts, axis=axis/dims)"},
    {"pad", "(X, pad_value)"},
    {"pad2d", "(X, Paddings/paddings)"},
    {"pad3d", "(X, Paddings/paddings, pad_value=value)"},
    {"crop_tensor", "crop(X, ShapeTensor/Shape/shape, OffsetsTensor/Offsets/offsets)"},

    // Indexing.
    {"slice",
     "(Input, StartsTensorList/StartsTensor/starts, EndsTensorList/EndsTensor/ends) -> Out[1]",
     Slice},
    {"strided_slice",
     "(Input, StartsTensorList/StartsTensor/starts, EndsTensorList/EndsTensor/ends, "
     "StridesTensorList/StridesTensor/strides, legacy_ends=1) -> Out[1]"},
    {"set_value",
     "(Input, StartsTensorList/starts, EndsTensorList/ends, StepsTensorList/steps, legacy_ends=1, "
     "values=values/fp32_values/int32_values/int64_values/bool_values/fp64_values/fp16_values)",
     SetValue},
    {"gather", "(X, Index, Axis/axis/0)"},
    {"gather_nd", "(X, Index) -> Out[1]"},
    {"index_sample", "(X, Index)"},
    {"index_select", "(X, Index, axis=dim)"},
    {"index_add", "(X, Index, AddValue)"},
    {"index_put", "(x, indices, value) -> out"},
    {"take_along_axis", "(Input, Index, axis=Axis) -> Result"},
    {"put_along_axis",
     "(Input, Index, Value, axis=Axis, reduce=Reduce, include_self=Include_self) -> Result"},
    {"multiplex", "(X, Ids)"},
    {"fill_diagonal_tensor", "(X, Y)"},
    {"scatter", "(X, Ids, Updates)"},
    {"scatter_nd_add", "(X, Index, Updates)"},
    {"lookup_table_v2", "embedding(Ids, W)"},
    {"lookup_table", "embedding(Ids, W)", LookupTable},
    {"masked_select", "(X, Mask) -> Y"},
    {"where_index", "nonzero(Condition)"},
    {"gather_tree", "(Ids, Parents)"},
    {"shard_index", "(X)"},

    // Sorting and counting.
    {"top_k top_k_v2", "topk(X, K/k) -> Out, Indices"},
    {"argsort", "(X) -> Out, Indices"},
    {"kthvalue mode", "(X) -> Out[1], Indices[1]"},
    {"searchsorted", "(SortedSequence, Values)"},
    {"unique", "(X, is_sorted=is_sorted/0) -> Out, Indices, Index, Counts"},
    {"unique_consecutive", "(X) -> Out, Index, Counts"},
    {"bincount", "(X, Weights, minlength)"},
    {"histogram", "(X)"},

    // Arrays.
    {"write_to_array", "array_write(Array, X, I)", WriteToArray},
    {"read_from_array", "array_read(X, I)"},
    {"assert", "(Cond, Data) -> _"},
    {"print", "(In)"},
    {"lod_array_length", "array_length(X)"},
    {"tensor_array_to_tensor", "array_to_tensor(X) -> Out, OutIndex"},
};

}  // namespace

std::span<const Rule> TensorRules() { return kRules; }

}  // namespace pir::legacy
