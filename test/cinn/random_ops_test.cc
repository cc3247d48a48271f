// Random programs of general ops give the same answers on both plans. A failed guard throws, so it
// is always the optimised plan that answers here.
#include <map>
#include <numeric>

#include "test/cinn/random_program.h"
#include "test/gpu/gpu_plan.h"

namespace pir {
namespace {

// An inexact value is at most 8, and a few dozen roundings and sums from the inputs.
constexpr double kTolerance = 2e-4;
constexpr int kSeeds = 100;

class RandomOpsTest : public RandomProgramTest {
 protected:
  // A kind of step that was always taken back would go untested in silence.
  static void TearDownTestSuite() {
    if (seen["builtin.module"] < kSeeds) return;  // Only some of the seeds were asked for.
    for (const char* name :
         {"if",    "while",  "matmul", "transpose",       "reshape", "flatten", "strided_slice",
          "slice", "concat", "stack",  "split",           "pad",     "tile",    "repeat_interleave",
          "flip",  "expand", "gather", "take_along_axis", "where",   "cast",    "sum",
          "mean",  "max",    "softmax"}) {
      EXPECT_GT(seen[StrCat("pd_op.", name)], 0) << name;
    }
  }
  static inline std::map<std::string, int> seen;

  Values MakeInputs() {
    // Each axis is one of a few, so that tensors often fit each other.
    std::vector<std::array<int64_t, kSets>> axes;
    for (int i = 0; i < 4; ++i) {
      const int64_t fixed = Any({1, 2, 3, 4, 4, 6, 8, 17, 36});
      axes.push_back({fixed, fixed, fixed});
      if (OneIn(2)) axes.back() = {Between(2, 6), Between(7, i < 2 ? 12 : 40), Between(1, 3)};
    }
    const bool special = OneIn(4);
    Values pool;
    for (int count = Between(1, 4); count > 0; --count) {
      const DataType dtype = OneIn(3) ? AnyDataType() : kFloat32;
      Ints dims, shapes[kSets];
      for (int i = pool.empty() ? Below(3) : Below(5); i < 4; ++i) {
        const auto axis =
            OneIn(6) ? std::array<int64_t, kSets>{1, 1, 1} : axes[OneIn(6) ? Below(4) : i];
        dims.push_back(axis[0] == axis[1] ? axis[0] : -1);
        for (int set = 0; set < kSets; ++set) shapes[set].push_back(axis[set]);
      }
      Tensors sets;
      for (const Ints& shape : shapes) sets.push_back(RandomQuarters(random, dtype, shape));
      for (int i = 0; special && dtype == kFloat32 && i < 3; ++i) {
        sets[0].data<float>()[Below(sets[0].numel())] = Any({NAN, INFINITY, -INFINITY});
      }
      pool.push_back(Feed(dims, sets));
    }
    return pool;
  }

  Values Grow(Values pool, int steps, int depth) {
    for (int tries = 5 * steps; steps > 0 && tries > 0; --tries) {
      steps -= Attempt(pool, [&] { return Step(pool, depth); });
    }
    return pool;
  }

  // Recent values are likelier, so that chains are long.
  Value Pick(const Values& pool) {
    return pool[pool.size() - 1 - Below(OneIn(3) ? pool.size() : std::min<size_t>(pool.size(), 2))];
  }

  // Dynamic extents are drawn anew, so they may be 0, be broadcast, or not fit at all.
  void ExpectRefusalOrAgreement(PirInterpreter& reference, PirInterpreter& optimised) {
    const int usual = Below(4);
    Tensors odd;
    for (const Operation* op : OpsNamed(program, "pd_op.data")) {
      Ints shape = DimsOf(op->result(0));
      for (int64_t& extent : shape) extent = extent >= 0 ? extent : OneIn(4) ? Below(4) : usual;
      odd.push_back(RandomQuarters(random, DataTypeOf(op->result_type(0)), shape));
    }
    Tensors actual, expected;
    try {
      actual = optimised.Run(Fenced(odd, OneIn(2)));
      expected = reference.Run(odd);  // It also runs the ops that no output needs.
    } catch (const InvalidArgument&) {
      return;
    }
    for (size_t i = 0; i < actual.size(); ++i) {
      EXPECT_TRUE(IsClose(actual[i], expected[i], kTolerance))
          << "output " << i << " for " << StrCat(odd[0].shape());
    }
  }

 private:
  DataType AnyDataType() {
    return Any({kFloat32, kFloat32, kFloat64, kInt32, kInt64, kBool, kUInt8, kInt8, kInt16,
                kFloat16, kComplex64, kComplex128});
  }

  static int Rank(Value x) { return static_cast<int>(DimsOf(x).size()); }
  int AnyAxis(Value x) {
    PIR_REQUIRE(Rank(x) > 0, "it has no axis");
    return Below(Rank(x));
  }
  Ints SomeAxes(Value x) {
    Ints axes = {AnyAxis(x)};
    for (int axis = 0; axis < Rank(x); ++axis) {
      if (axis != axes[0] && OneIn(3)) axes.push_back(axis);
    }
    return axes;
  }
  Value Alike(const Values& pool, Value x) {
    Values alike;
    std::ranges::copy_if(pool, std::back_inserter(alike), [&](Value y) { return SameShape(x, y); });
    return Any(alike);
  }
  Value Table(Value like, const Ints& shape) {
    return Constant(RandomQuarters(random, DataTypeOf(like.type()), shape));
  }
  // A value of the pool, or a constant that broadcasts against `x`.
  Value Partner(const Values& pool, Value x) {
    if (!OneIn(3)) return OneIn(2) ? Alike(pool, x) : Any(pool);
    Ints shape = DimsOf(x);
    shape.erase(shape.begin(), shape.begin() + Below(shape.size() + 1));
    for (int64_t& extent : shape) extent = extent < 0 || OneIn(3) ? 1 : extent;
    return Table(x, shape);
  }
  Value Positive(Value x) { return Call("scale", {Op("square", {x})}, {{"bias", 1.0}}); }

  Values Step(const Values& pool, int depth) {
    const Value x = Pick(pool);
    const int kind = Below(depth > 0 ? 21 : 19);
    if (kind < 6) return {Elementwise(pool, x)};
    if (kind < 13) return Rearrangement(pool, x);
    if (kind < 15) return {Lookup(pool, x)};
    if (kind < 17) return {Reduction(x)};
    if (kind < 19) return {Matmul(pool, x)};
    return kind == 19 ? Branch(pool, x, depth - 1) : Loop(pool, x, depth - 1);
  }

  Value Elementwise(const Values& pool, Value x) {
    switch (Below(10)) {
      case 0:
        return Op(Any({"exp", "tanh", "erf", "sigmoid", "gelu", "sin", "hardswish"}), {x});
      case 1:
        return Op(Any({"relu", "abs", "floor", "ceil", "round", "sign", "square", "conj"}), {x});
      case 2:
        return OneIn(2) ? Op(Any({"log", "sqrt"}), {Positive(x)})
                        : Op(Any({"divide", "floor_divide", "remainder"}),
                             {x, Positive(Partner(pool, x))});
      case 3:
        return Op("cast", {x}, {{"dtype", AnyDataType()}});
      case 4:
        return Call("scale", {x}, {{"scale", Any({1.0, 2.0, -0.5})}, {"bias", Any({0.0, 1.0})}});
      case 5:
        return Op("where", {Op(Any({"less_than", "greater_equal", "equal"}), {x, Partner(pool, x)}),
                            x, Partner(pool, x)});
      default:
        Values xs = {x, Partner(pool, x)};
        if (OneIn(2)) std::swap(xs[0], xs[1]);
        return Op(Any({"add", "add", "subtract", "multiply", "maximum", "minimum"}), xs);
    }
  }

  // Joins two axes or splits one; 0 copies an extent.
  Value Reshape(Value x) {
    const int axis = AnyAxis(x);
    if (OneIn(2)) {
      return Op("flatten", {x}, {{"start_axis", axis}, {"stop_axis", Between(axis, Rank(x) - 1)}});
    }
    Ints shape = DimsOf(x);
    std::fill_n(shape.begin(), axis, 0);
    shape[axis] = -1;
    shape.insert(shape.begin() + axis + Below(2), Any({2, 2, 3, 4}));
    if (OneIn(3)) std::shuffle(shape.begin() + axis, shape.end(), random);
    return Call("reshape", {x}, {{"shape", shape}});
  }

  Value Slice(Value x) {
    const Ints axes = SomeAxes(x);
    Ints starts, ends, strides;
    for (const int64_t axis : axes) {
      const int extent = Shortest(x, axis);
      strides.push_back(Any({1, 1, 1, 2, 3, 5, -1, -2}));
      starts.push_back(OneIn(2) ? (strides.back() > 0 ? 0 : -1) : Between(-extent, extent - 1));
      ends.push_back(OneIn(2) ? (strides.back() > 0 ? INT32_MAX : INT32_MIN)
                              : Between(-extent, extent));
    }
    return Call("strided_slice", {x},
                {{"axes", axes}, {"starts", starts}, {"ends", ends}, {"strides", strides}});
  }

  Ints Counts(int size, int low, int high) {
    Ints counts(size, low);
    for (int64_t& count : counts) count = OneIn(2) ? low : Between(low, high);
    return counts;
  }

  Values Rearrangement(const Values& pool, Value x) {
    switch (Below(16)) {
      case 0:
      case 1:
      case 2: {
        Ints perm(Rank(x));
        std::iota(perm.begin(), perm.end(), 0);
        std::shuffle(perm.begin(), perm.end(), random);
        return {Op("transpose", {x}, {{"perm", perm}})};
      }
      case 3:
      case 4:
        return {Reshape(x)};
      case 5:
      case 6:
        return {Slice(x)};
      case 7:
      case 8: {
        Values parts = {x};
        for (int i = Between(1, 3); i > 0; --i)
          parts.push_back(OneIn(4) ? Any(pool) : Alike(pool, x));
        std::shuffle(parts.begin(), parts.end(), random);
        if (OneIn(4)) return {Op("stack", {Combine(parts)}, {{"axis", Below(Rank(x) + 1)}})};
        return {Concat(parts, AnyAxis(x))};
      }
      case 9:
        return Split(
            Call("split", {x}, {{"sections", Ints{Between(1, 3), -1}}, {"axis", AnyAxis(x)}}));
      case 10:
        return {Call("pad", {x}, {{"paddings", Counts(2 * Rank(x), 0, 2)}, {"pad_value", 1.0}})};
      case 11:
        return {Call("tile", {x}, {{"repeat_times", Counts(Rank(x) + Below(2), 1, 3)}})};
      case 12:
        return {Op("repeat_interleave", {x}, {{"repeats", Between(2, 3)}, {"axis", AnyAxis(x)}})};
      case 13:
        return {OneIn(2) ? Op("flip", {x}, {{"axis", SomeAxes(x)}})
                         : Call("roll", {x}, {{"shifts", Ints{1}}, {"axis", Ints{AnyAxis(x)}}})};
      case 14:
        return {Call("unsqueeze", {x}, {{"axis", Ints{Below(Rank(x) + 1)}}})};
      default:
        return {Call("expand", {x, Op("shape64", {Any(pool)})})};
    }
  }

  Value Lookup(const Values& pool, Value x) {
    const int axis = AnyAxis(x);
    const int extent = Shortest(x, axis);
    if (OneIn(3)) {
      Scalars indices(Between(1, 20));
      for (Scalar& index : indices) index = Below(extent);
      return Call("gather", {x, Constant(Vec(indices, Any({kInt32, kInt64})))}, {{"axis", axis}});
    }
    const bool along = OneIn(2);
    const Value data = Op("cast", {along ? Alike(pool, x) : Any(pool)}, {{"dtype", kInt64}});
    const Value index = Op("remainder", {data, Constant(Int(extent).Reshaped({}))});
    if (along) return Op("take_along_axis", {x, index}, {{"axis", axis}});
    return Call("gather", {x, Call("reshape", {index}, {{"shape", Ints{-1}}})}, {{"axis", axis}});
  }

  Value Reduction(Value x) {
    switch (Below(8)) {
      case 0:
        return Op("softmax", {x}, {{"axis", AnyAxis(x)}});
      case 1:
        return Call(Any({"cumsum", "argmax"}), {x}, {{"axis", AnyAxis(x)}});
      default:
        return Call(Any({"sum", "sum", "mean", "max", "min", "prod", "any"}), {x},
                    {{"axis", OneIn(6) ? Ints() : SomeAxes(x)}, {"keepdim", OneIn(2)}});
    }
  }

  Value Matmul(const Values& pool, Value x) {
    AnyAxis(x);
    const bool flip_x = Rank(x) > 1 && OneIn(3);
    const int64_t depth = DimsOf(x).end()[flip_x ? -2 : -1];
    if (depth < 0 || OneIn(3)) {
      const bool alike = OneIn(2);
      return Op("matmul", {x, alike ? Alike(pool, x) : Any(pool)},
                {{"transpose_x", flip_x}, {"transpose_y", alike ? !flip_x : OneIn(2)}});
    }
    Ints shape = {depth, Any({1, 2, 3, 8, 17, 40})};
    const bool flip_w = OneIn(3);
    if (flip_w) std::swap(shape[0], shape[1]);
    if (OneIn(5)) shape.insert(shape.begin(), Between(1, 3));
    const Value w = Table(x, shape);
    if (OneIn(5)) return Op("matmul", {w, x}, {{"transpose_x", !flip_w}, {"transpose_y", !flip_x}});
    return Op("matmul", {x, w}, {{"transpose_x", flip_x}, {"transpose_y", flip_w}});
  }

  // The branches agree on dtype and rank, but not always on extents.
  Values Branch(const Values& pool, Value x, int depth) {
    Values condition;
    Attempt(condition, [&] {
      const Value y = Any(pool);
      return Values{Op("less_than", {Call("sum", {y}), Call("max", {y})})};
    });
    PIR_REQUIRE(!condition.empty(), "there is no condition");
    const auto branch = [&] {
      Values values = Grow(pool, Below(4), depth);
      std::erase_if(values, [&](Value y) {
        return Rank(y) != Rank(x) || DataTypeOf(y.type()) != DataTypeOf(x.type());
      });
      return Values{Pick(values)};
    };
    const Value result = If(condition[0], branch, branch)[0];
    const Type other = result.defining_op()->region(1).front().back().operand_type(0);
    if (other != result.type()) {
      result.set_type(builder.tensor_type(DataTypeOf(other), Ints(Rank(x), -1)));
    }
    return {result};
  }

  Values Loop(const Values& pool, Value x, int depth) {
    Values starts = {x, Any(pool)};
    Attempt(starts, [&] { return Values{Literal(0)}; });
    const Value zero = starts.back();
    starts.pop_back();
    const Ints dims = DimsOf(x);
    const bool grows = !dims.empty() && dims[0] < 0 && OneIn(3);
    const Value count =
        dims.empty() || OneIn(2)
            ? Literal(Below(4))
            : Op("minimum", {Call("max", {Op("shape64", {x})}, {{"keepdim", true}}), Literal(3)});
    return For(count, starts, [&](Value i, const Values& carried) {
      Assume(i, zero);
      Values values = pool;
      values.push_back(i);
      for (const int k : {1, 0}) Assume(values.emplace_back(carried[k]), starts[k]);
      if (!dims.empty() && OneIn(2)) {
        Attempt(values, [&] {
          const Value end = Op("increment", {i});
          return Values{Call("slice", {x, i, end}, {{"axes", Ints{AnyAxis(x)}}})};
        });
      }
      values = Grow(values, Between(1, 5), depth);
      Values next;
      for (const Value old : carried) {
        next.push_back(*std::find_if(values.rbegin(), values.rend(),
                                     [&](Value y) { return SameShape(y, old); }));
      }
      if (grows) next[0] = Concat({next[0], x}, 0);
      return next;
    });
  }
};

TEST_P(RandomOpsTest, BothPlansAgree) {
  const Values pool = Grow(MakeInputs(), Between(3, 24), /*depth=*/2);
  Values outputs = {pool.back()};
  for (const Value x : pool) {
    if (x.use_empty() ? !OneIn(4) : OneIn(10)) outputs.push_back(x);
  }
  Outputs(outputs);
  program.module_op()->Walk([](Operation* op) { ++seen[op->name()]; });
  if (OneIn(8)) CompileForNeon(*Grouped());

  PirInterpreter reference(Reference());
  for (const std::string& isa : HostIsas()) {
    PirInterpreter optimised(Optimised(isa));
    for (const int set : {0, 1, 2, 0}) {
      const ThreadScope threads(Any({1, 3}));
      const Tensors expected = reference.Run(inputs[set]);
      const Tensors actual = optimised.Run(Fenced(inputs[set], OneIn(2)));
      for (size_t i = 0; i < outputs.size(); ++i) {
        ASSERT_TRUE(IsClose(actual[i], expected[i], IsExact(outputs[i], set) ? 0 : kTolerance))
            << "output " << i << " for input set " << set << " on " << isa;
      }
    }
    for (int i = 0; i < 3; ++i) ExpectRefusalOrAgreement(reference, optimised);
  }
  if (gpu::DeviceCount() == 0) return;
  GpuPlan on_gpu(program, Any({Products::kInLibraries, Products::kGenerated}));
  for (const int set : {0, 1, 2, 0, 0}) {
    const Tensors expected = reference.Run(inputs[set]);
    const Tensors actual = on_gpu.Run(inputs[set]);
    for (size_t i = 0; i < outputs.size(); ++i) {
      ASSERT_TRUE(IsClose(actual[i], expected[i], IsExact(outputs[i], set) ? 0 : kTolerance))
          << "output " << i << " for input set " << set << " on the GPU";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomOpsTest, Seeds(kSeeds));

}  // namespace
}  // namespace pir
