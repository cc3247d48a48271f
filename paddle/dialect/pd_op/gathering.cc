#include "paddle/dialect/pd_op/gathering.h"

#include <algorithm>

#include "paddle/dialect/nd/indexing.h"
#include "paddle/dialect/pd_op/diagonal.h"
#include "paddle/dialect/prim/prim.h"
#include "paddle/dialect/prim/scattering.h"

namespace pir::pd {
namespace {

// A list of indices may come as one column.
Var IndexList(const Var& index) {
  if (index.rank() == 2) return nd::Squeeze(index, 1);
  PIR_REQUIRE(index.rank() <= 1, "the index must have rank 0 or 1, but is ", index);
  return index;
}

// The leading axes of a tensor merged into one, and positions along it.
struct Rows {
  Var table;
  Var positions;
};

// `indices` has a tensor for each of the leading axes of `x`.
Rows FindRows(const Var& x, const Vars& indices) {
  const int depth = static_cast<int>(indices.size());
  PIR_REQUIRE(depth <= x.rank(), x, " cannot take ", depth, " indices");
  const Shape extents(x.shape().begin(), x.shape().begin() + depth);
  return {nd::MergeAxes(x, 0, depth), nd::LinearIndex(indices, extents)};
}

// The items along the last axis of `index`.
Vars Coordinates(const Var& index) {
  const int64_t depth = index.dim(-1).value();
  PIR_REQUIRE(depth <= Tensor::kMaxRank, "the last axis of the index ", index, " is too long");
  Vars coordinates;
  for (int64_t i = 0; i < depth; ++i) coordinates.push_back(nd::At(index, -1, i));
  return coordinates;
}

// The last axis of `index` holds coordinates. With none, each names the whole of `x`.
Rows FindRows(const Var& x, const Var& index) {
  Rows rows = FindRows(x, Coordinates(index));
  rows.positions =
      nd::BroadcastTo(rows.positions, {index.shape().begin(), index.shape().end() - 1});
  return rows;
}

// The corner of `x` that `index` covers along every axis but one.
nd::Box Corner(const Var& x, const Var& index, int axis) {
  RequireRank(index, x.rank(), "the index");
  nd::Box box(x.shape());
  for (int i = 0; i < x.rank(); ++i) {
    if (i == axis || x.dim(i) == 1) continue;
    RequireAtLeast(x.dim(i), index.dim(i), "the index ", index, " is larger than ", x);
    box.Set(i, {0, index.dim(i)});
  }
  return box;
}

ScalarOp ParseReduction(const std::string& name) {
  if (name == "assign") return ScalarOp::kSelect;
  if (name == "add" || name == "mean") return ScalarOp::kAdd;
  if (name == "mul" || name == "multiply") return ScalarOp::kMul;
  if (name == "amax") return ScalarOp::kMax;
  PIR_REQUIRE(name == "amin", "reduce must be assign, add, mul, mean, amax or amin, not ", name);
  return ScalarOp::kMin;
}

}  // namespace

Var Gather(const Var& x, const Var& index, int64_t axis) {
  return nd::Select(x, IndexList(index), axis);
}

Var GatherNd(const Var& x, const Var& index) {
  if (index.dim(-1) == 1) return nd::Select(x, nd::Squeeze(index, -1), 0);
  const auto [table, positions] = FindRows(x, index);
  return nd::Take(table, positions, 0);
}

Var TakeAlongAxis(const Var& arr, const Var& indices, int64_t axis) {
  if (arr.rank() == 0) return nd::Take(nd::Flatten(arr), indices, 0);
  const int along = NormalizeAxis(axis, arr.rank());
  return prim::Gather(Corner(arr, indices, along).Read(arr), nd::WrapIndex(indices, arr.dim(along)),
                      along);
}

Var IndexSample(const Var& x, const Var& index) {
  RequireRank(x, 2, "x");
  RequireEqual(x.dim(0), index.dim(0), x, " and the index ", index, " differ in rows");
  return prim::Gather(x, index, 1);
}

Var Embedding(const Var& x, const Var& weight, int64_t padding_idx) {
  RequireRank(weight, 2, "the weight");
  PIR_REQUIRE(IsInteger(x.dtype()), "ids must be integers, but are ", x);
  const Var ids = x.dtype() == DataType::kInt32 ? x : nd::Cast(x, DataType::kInt64);
  if (padding_idx == -1) return nd::Take(weight, ids, 0);
  // The padding id need not be a row of the table.
  const Var is_padding = nd::Equal(ids, padding_idx);
  const Var rows = nd::Take(weight, nd::Where(is_padding, 0, ids), 0);
  return nd::Where(nd::Unsqueeze(is_padding, -1), 0, rows);
}

Var Multiplex(const Vars& inputs, const Var& index) {
  const Var all = nd::Stack(inputs, 0);
  return nd::Squeeze(prim::Gather(all, nd::AlongAxis(index, 1, all.rank()), 0), 0);
}

// Without `overwrite`, a row becomes the sum of its updates. Surplus updates are ignored.
Var Scatter(const Var& x, const Var& index, const Var& updates, bool overwrite) {
  const Var rows = nd::WrapIndex(IndexList(index), x.dim(0));
  const bool is_list = rows.rank() == 1 && updates.rank() == x.rank();
  const Var used = is_list ? nd::Slice(updates, 0, 0, rows.dim(0)) : updates;
  if (overwrite) return nd::Put(x, rows, used, 0, ScalarOp::kSelect);
  const Var cleared = nd::Put(x, rows, nd::Constant(0, x.dtype()), 0, ScalarOp::kSelect);
  return nd::Put(cleared, rows, used, 0, ScalarOp::kAdd);
}

Var ScatterNdAdd(const Var& x, const Var& index, const Var& updates) {
  const auto [table, positions] = FindRows(x, index);
  return nd::Reshape(nd::Put(table, positions, updates, 0, ScalarOp::kAdd), x.shape());
}

Var PutAlongAxis(const Var& arr, const Var& indices, const Var& values, int64_t axis,
                 const std::string& reduce, bool include_self) {
  const ScalarOp fn = ParseReduction(reduce);
  const int along = NormalizeAxis(axis, arr.rank());
  const nd::Box corner = Corner(arr, indices, along);
  const Var index = nd::WrapIndex(indices, arr.dim(along));
  const Var all = nd::ToRank(nd::Cast(values, arr.dtype()), arr.rank());
  const Var updates = Corner(all, indices, -1).Read(all);
  const auto put = [&](const Var& x, const nd::Operand& items, ScalarOp how) {
    return prim::Scatter(x, index, nd::ToRank(items.As(x.dtype()), x.rank()), along, how);
  };

  Var part = corner.Read(arr);
  if (!include_self && fn != ScalarOp::kSelect) {
    // The fold starts from its identity; for max and min, any one of the updates does as well.
    const bool is_extreme = fn == ScalarOp::kMax || fn == ScalarOp::kMin;
    part = put(part,
               is_extreme             ? nd::Operand(updates)
               : fn == ScalarOp::kMul ? 1
                                      : 0,
               ScalarOp::kSelect);
  }
  part = put(part, updates, fn);
  if (reduce == "mean") {
    const Var start = nd::Full(part.shape(), include_self ? 1 : 0, DataType::kInt64);
    const Var count = nd::Cast(nd::Maximum(put(start, 1, ScalarOp::kAdd), 1), part.dtype());
    part = nd::Map(IsInteger(part.dtype()) ? ScalarOp::kFloorDiv : ScalarOp::kDiv, {part, count});
  }
  return corner.Write(arr, part);
}

// A mask stands for the coordinates of its true elements.
Var IndexPut(const Var& x, const Vars& indices, const Var& value, bool accumulate) {
  PIR_REQUIRE(!indices.empty() && std::ssize(indices) <= x.rank(), x, " cannot take ",
              indices.size(), " indices");
  Vars coordinates;
  for (const Var& index : indices) {
    if (index.dtype() != DataType::kBool) {
      coordinates.push_back(index);
      continue;
    }
    for (int i = 0; i < index.rank(); ++i) {
      RequireEqual(index.dim(i), x.dim(std::ssize(coordinates) + i), "the mask ", index,
                   " does not match ", x);
    }
    if (indices.size() == 1 && value.numel() == 1) {
      // x[mask] = number needs no list of positions.
      Shape shape = index.shape();
      shape.resize(x.rank(), 1);
      const Var number = nd::Reshape(nd::Cast(value, x.dtype()), {});
      return nd::Where(nd::Reshape(index, shape), accumulate ? x + number : number, x);
    }
    std::ranges::move(Coordinates(Nonzero(index)), std::back_inserter(coordinates));
  }
  const auto [table, positions] = FindRows(x, coordinates);
  const Var list = positions.rank() == 0 ? nd::Flatten(positions) : positions;
  const ScalarOp fn = accumulate ? ScalarOp::kAdd : ScalarOp::kSelect;
  return nd::Reshape(nd::Put(table, list, value, 0, fn), x.shape());
}

Var IndexAdd(const Var& x, const Var& index, const Var& add_value, int64_t axis) {
  return nd::Put(x, nd::WrapIndex(nd::Flatten(index), x.dim(axis)), add_value, axis,
                 ScalarOp::kAdd);
}

// The diagonal of the elements' own numbers tells where `y` goes.
Var FillDiagonalTensor(const Var& x, const Var& y, int64_t offset, int64_t dim1, int64_t dim2) {
  const Var numbers = nd::Reshape(nd::Iota(x.numel(), DataType::kInt64), x.shape());
  const Var targets = Diagonal(numbers, offset, dim1, dim2);
  return nd::Reshape(nd::Put(nd::Flatten(x), targets, y, 0, ScalarOp::kSelect), x.shape());
}

Var Nonzero(const Var& condition) { return prim::Nonzero(nd::Cast(condition, DataType::kBool)); }

Var MaskedSelect(const Var& x, const Var& mask) {
  const Shape shape = nd::BroadcastShapes(x.shape(), mask.shape());
  const Var positions = nd::Flatten(Nonzero(nd::Flatten(nd::BroadcastTo(mask, shape))));
  return nd::Take(nd::Flatten(nd::BroadcastTo(x, shape)), positions, 0);
}

Var ShardIndex(const Var& input, int64_t index_num, int64_t nshards, int64_t shard_id,
               int64_t ignore_value) {
  PIR_REQUIRE(index_num > 0 && 0 <= shard_id && shard_id < nshards, "there is no shard ", shard_id,
              " among ", nshards, " shards of ", index_num, " indices");
  const Dim size = CeilDiv(index_num, nshards);
  const Var local = input - (size * shard_id).value();
  return nd::Where((local >= 0) & (local < size.value()), local, ignore_value);
}

Meta GatherTreeInferMeta(const Var& ids, const Var& parents) {
  RequireRank(ids, 3, "ids");
  RequireRank(parents, 3, "parents");
  PIR_REQUIRE(IsInteger(ids.dtype()) && parents.dtype() == ids.dtype(), ids, " and ", parents,
              " must be integers of one dtype");
  for (int i = 0; i < 3; ++i) {
    RequireEqual(ids.dim(i), parents.dim(i), ids, " and ", parents, " differ in shape");
  }
  return ids.meta();
}

}  // namespace pir::pd
