#include <cmath>

#include "paddle/formats/limits.h"
#include "test/formats/model_files.h"

namespace pir::testing::json {
namespace {

using ::testing::ElementsAre;

std::string Yield(const Ints& values) { return Op("2.yield", values, {}); }

TEST(Json, OrdersInputsAsWrittenAndOutputsByColumn) {
  const auto program = Load(
      File({Data(1, "z"), Data(2, "a"), Op("1.subtract", {1, 2}, {3}), Fetch(3, 1), Fetch(2, 0)}));
  EXPECT_THAT(InputNames(*program), ElementsAre("z", "a"));
  EXPECT_THAT(OutputNames(*program), ElementsAre("out0", "out1"));
  EXPECT_EQ(Evaluate(*program, {Float32({5}), Float32({2})}), (Outputs{{2}, {3}}));
}

TEST(Json, PairsWeightsByByteOrderAndDropsUnusedOnes) {
  const auto program =
      Load(File({Weight(1, "w_2", {1}), Weight(2, "w_10", {1}), Weight(3, "unused", {2}),
                 Op("1.subtract", {1, 2}, {4}), Fetch(4)}),
           Record({2}, {0, 0}) + Record({1}, {10}) + Record({1}, {2}));
  EXPECT_EQ(Evaluate(*program, {}), Outputs{{-8}});
  EXPECT_EQ(program->parameters_num(), 2);
}

TEST(Json, AParameterThatIsNotStoredIsAnAbsentOperand) {
  const auto program = Load(File({Weight(1, "seed", {}, false), Data(2, "x"), Full(3, 0.5),
                                  Op("1.dropout", {2, 1, 3}, {4, 5}), Fetch(4)}));
  EXPECT_EQ(Evaluate(*program, {Float32({4})}), Outputs{{2}});
}

TEST(Json, AMutableAttributeMayBeAnOperandAnAttributeOrAbsent) {
  const auto program = Load(File({Data(1, "x"), Full(2, 3), Op("1.scale", {1, 2}, {3}),
                                  Op("1.scale", {1}, {4}, {Attr("scale", "0.a_i32", "5")}),
                                  Op("1.scale", {1}, {5}, {Attr("novel", "9.a_unknown", "{}")}),
                                  Fetch(3, 0), Fetch(4, 1), Fetch(5, 2)}));
  EXPECT_EQ(Evaluate(*program, {Float32({2})}), (Outputs{{6}, {10}, {2}}));
}

TEST(Json, NumbersAreExact) {
  const auto program = Load(File(
      {Op("1.full_int_array", {}, {1}, {Attr("value", "1.a_intarray", "[9007199254740993]")}),
       Op("1.full", {}, {2},
          {Attr("shape", "1.a_intarray", "[]"), Attr("value", "0.a_f32", "0.1"),
           Attr("dtype", "1.a_dtype", R"("float64")")}),
       Op("1.full", {}, {3},
          {Attr("shape", "0.a_array", "[]"), R"({"N":"value","AT":{"#":"0.a_f64","VD":"-INF"}})"}),
       Fetch(1, 0), Fetch(2, 1), Fetch(3, 2)}));
  const Tensors outputs = Execute(*program, {});
  EXPECT_EQ(outputs[0].At(0), Scalar(int64_t{9007199254740993}));
  EXPECT_EQ(outputs[1].At(0).ToDouble(), 0.1F);
  EXPECT_EQ(outputs[2].At(0).ToDouble(), -INFINITY);
}

TEST(Json, ReadsIntegersThatHaveBeenThroughADouble) {
  const auto read = [](const std::string& number) {
    const std::string value = Attr("value", "1.a_intarray", '[' + number + ']');
    const auto program = Load(File({Op("1.full_int_array", {}, {1}, {value}), Fetch(1)}));
    return Execute(*program, {})[0].At(0);
  };
  EXPECT_EQ(read("9223372036854776000"), Scalar(INT64_MAX));
  EXPECT_EQ(read("-9223372036854776000"), Scalar(INT64_MIN));
  EXPECT_EQ(read("3.0"), Scalar(int64_t{3}));
  for (const char* number : {"3.5", "1e19"}) {
    EXPECT_THAT([&] { read(number); }, ThrowsMessage<FileError>(HasSubstr(number)));
  }
}

TEST(Json, ReadsTextAsEditorsSaveIt) {
  const std::string text = File({Data(1, "x"), Fetch(1)});
  for (const char* prefix : {"\xEF\xBB\xBF", "\n", "\r\n  "}) {
    EXPECT_THAT(InputNames(*Load(prefix + text + "\r\n")), ElementsAre("x"));
  }
}

TEST(Json, AResultBeyondTheRecordMayBeReadOnlyByDeadCode) {
  const auto file = [](int64_t fetched) {
    return File({Data(1, "x"), Op("1.relu", {1}, {2, 3}), Op("1.abs", {3}, {4}), Fetch(fetched)});
  };
  EXPECT_EQ(Count(*Load(file(2)), "pd_op.abs"), 0);
  EXPECT_THAT([&] { Load(file(4)); }, ThrowsMessage<FileError>(HasSubstr("abs reads %3")));
}

TEST(Json, LaterReadsOfAnOverwrittenOperandSeeTheChange) {
  const auto program = Load(File(
      {Data(1, "x"), Op("1.assign", {1}, {2}), Op("1.relu_", {1}, {3}), Op("1.add_", {3, 3}, {4}),
       Data(5, "y"), Op("1.assign_out_", {2, 5}, {6}), Fetch(1, 0), Fetch(2, 1), Fetch(5, 2)}));
  EXPECT_EQ(Evaluate(*program, {Float32({-1, 2}), Float32({7})}),
            (Outputs{{0, 4}, {-1, 2}, {-1, 2}}));
}

TEST(Json, BatchNormDoesNotOverwriteItsInput) {
  const auto program = Load(File(
      {Op("1.data", {}, {1}, {Attr("name", "0.a_str", R"("x")")}, {}, TensorType("f32", {1, 1})),
       Full(2, 1), Op("1.batch_norm_", {1, 2, 2, 2, 2}, {3, 4, 5, 6, 7, 8}), Fetch(1)}));
  EXPECT_EQ(Count(*program, "pd_op.batch_norm"), 0);
}

TEST(Json, AWriteWithinAnIfIsSeenAfterIt) {
  const auto program =
      Load(File({Data(1, "c", "bool"), Data(2, "x"),
                 Op("1.if", {1}, {}, {},
                    {Region({Op("1.add_", {2, 2}, {3}), Yield({})}), R"({"blocks":[]})"}),
                 Fetch(2)}));
  EXPECT_EQ(Evaluate(*program, {Bool(true), Float32({3})}), Outputs{{6}});
  EXPECT_EQ(Evaluate(*program, {Bool(false), Float32({3})}), Outputs{{3}});
}

TEST(Json, ALoopCarriesTheOuterArrayThatItWrites) {
  const std::string body = Region(
      {Op("1.array_length", {3}, {10}), Op("1.array_write_", {3, -1, 10}, {11}, {}, {}, kArrayType),
       Op("1.increment", {-1}, {12}), Op("1.less_than", {12, 1}, {13}), Yield({13, 12})},
      {-1});
  const auto program =
      Load(File({Data(1, "n"), Full(2, 0), Op("1.create_array", {}, {3}, {}, {}, kArrayType),
                 Op("1.less_than", {2, 1}, {4}), Op("1.while", {4, 2}, {5}, {}, {body}),
                 Op("1.array_to_tensor", {3}, {6, 7}), Fetch(6, 0), Fetch(2, 1)}));
  EXPECT_EQ(Evaluate(*program, {Float32({3})}), (Outputs{{0, 1, 2}, {0}}));
}

TEST(Json, ALoopDropsValuesThatFeedOnlyEachOther) {
  const std::string body = Region({Op("1.increment", {-1}, {10}), Op("1.less_than", {10, 1}, {11}),
                                   Op("1.exp", {-3}, {12}), Yield({11, 10, 12, -2})},
                                  {-1, -2, -3});
  const auto program = Load(File({Data(1, "n"), Full(2, 0), Op("1.less_than", {2, 1}, {3}),
                                  Op("1.while", {3, 2, 1, 1}, {4, 5, 6}, {}, {body}), Fetch(4)}));
  EXPECT_EQ(Count(*program, "pd_op.exp"), 0);
  EXPECT_EQ(Evaluate(*program, {Float32({4})}), Outputs{{4}});
}

TEST(Json, ListsEveryUnsupportedOp) {
  const std::string file =
      File({Data(1, "c", "bool"), Op("1.warp", {1}, {2}),
            Op("1.if", {1}, {}, {}, {Region({Op("3.custom", {}, {3})}), Region({})}), Fetch(2)});
  EXPECT_THAT([&] { Load(file); }, ThrowsMessage<Unimplemented>(HasSubstr(": custom, warp")));
}

TEST(Json, NamesTheOpAtFault) {
  const auto expect_error = [](const std::string& op, const std::string& message) {
    EXPECT_THAT(
        [&] { Load(File({Data(1, "x"), op, Fetch(1)})); },
        ThrowsMessage<Error>(AllOf(HasSubstr("the program buffer: op 1 ("), HasSubstr(message))));
  };
  expect_error(Op("1.relu", {9}, {2}), "%9 is not defined");
  expect_error(Op("1.relu", {1}, {1}), "%1 is defined twice");
  expect_error(Op("1.add", {1}, {2}), "the operand y is absent");
  expect_error(Op("1.relu", {1, 1}, {2}), "operand 1");
  expect_error(Op("1.cast", {1}, {2}), "dtype is missing");
  expect_error(Op("1.relu", {1}, {2}, {}, {}, TensorType("f32", Ints(17, 1))), "rank 17");
  expect_error(Op("1.relu", {1}, {2}, {}, {}, TensorType("f8e5m2")), "dtype is not supported");
  expect_error(Data(2, "x"), "two inputs are named x");
}

TEST(Json, AValueCannotLeaveItsBlock) {
  const std::string file =
      File({Data(1, "c", "bool"), Op("1.if", {1}, {}, {}, {Region({Full(2, 1)}), Region({})}),
            Fetch(2)});
  EXPECT_THAT([&] { Load(file); }, ThrowsMessage<FileError>(HasSubstr("outside its block")));
}

TEST(Json, RefusesNestingPastTheLimit) {
  const auto nested = [](int depth) {
    std::string op = Op("1.add_", {2, 2}, {3});
    for (int i = 0; i < depth; ++i) op = Op("1.if", {1}, {}, {}, {Region({op}), Region({})});
    return File({Data(1, "c", "bool"), Data(2, "x"), op, Fetch(2)});
  };
  EXPECT_EQ(Evaluate(*Load(nested(kMaxControlFlowDepth)), {Bool(true), Float32({1})}),
            Outputs{{2}});
  EXPECT_THAT([&] { Load(nested(kMaxControlFlowDepth + 1)); },
              ThrowsMessage<FileError>(HasSubstr("nested more than")));
  EXPECT_THAT([] { Load(R"({"a":)" + std::string(1000000, '[')); },
              ThrowsMessage<FileError>(HasSubstr("nested more than")));
}

}  // namespace
}  // namespace pir::testing::json
