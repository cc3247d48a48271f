// The printer and the parser.
#include <bit>
#include <iomanip>
#include <limits>
#include <random>
#include <sstream>

#include "paddle/ir/ir_mapping.h"
#include "test/ir/test_dialect.h"

namespace pir::test {
namespace {

using TextTest = IrTest;

constexpr char kProgram[] = R"({
    (%0) = "builtin.parameter" () {parameter_name:"w"} : () -> builtin.tensor<-1x8xf32>
    (%1, %2) = "test.any" (%0, <<NULL VALUE>>) {axes:[(Int32)0],eps:(Float)1e-05} : (builtin.tensor<-1x8xf32>, <<NULL TYPE>>) -> f32, vec[]
    (%3) = "test.loop" (%1) {} : (f32) -> f32 {
        ^(%arg_0: f32)
        (%4) = test.neg %arg_0
        () = "cf.yield" (%4) {} : (f32) -> ()
    }
}
)";

// Makes programs with every kind of type, attribute, name and region.
class RandomProgram {
 public:
  RandomProgram(IrContext* context, uint64_t seed) : context_(context), random_(seed) {}

  void Fill(Block& block, std::vector<Value> visible = {}, int depth = 0) {
    for (int i = Below(3); i > 0; --i) {
      visible.push_back(block.AddArg(NewType()));
      visible.back().dyn_cast<BlockArgument>().attributes() = NewAttributes();
    }
    if (Below(2)) visible.push_back(block.AddKwarg(Below(2) ? "k" : NewString() + "k", NewType()));
    Builder builder(context_, &block);
    for (int i = Below(5); i > 0; --i) {
      auto operands =
          ListOf([&] { return visible.empty() ? Value() : visible[Below(visible.size())]; });
      Operation* op = builder.Create(AnyOp::name(), operands, NewAttributes(),
                                     ListOf([&] { return NewType(); }), depth < 2 ? Below(3) : 0);
      for (Region& region : op->regions()) {
        for (int j = Below(3); j > 0; --j) Fill(region.emplace_back(), visible, depth + 1);
      }
      for (Value result : op->results()) visible.push_back(result);
    }
  }

  size_t Below(size_t limit) { return random_() % limit; }

 private:
  template <typename F>
  std::vector<std::invoke_result_t<F>> ListOf(F make) {
    std::vector<std::invoke_result_t<F>> items(Below(4));
    for (auto& item : items) item = make();
    return items;
  }

  // Any bits, and often an exponent of all ones or all zeros.
  template <typename Float, typename Bits>
  Float NewFloat() {
    Bits exponent = std::bit_cast<Bits>(std::numeric_limits<Float>::infinity());
    Bits bits = random_();
    if (Below(3) == 0) bits &= Bits{1} << (8 * sizeof(Bits) - 1);
    const Bits choices[] = {bits, bits | exponent, bits & ~exponent};
    return std::bit_cast<Float>(choices[Below(3)]);
  }

  std::string NewString() {
    auto chars = ListOf([&]() -> char { return Below(2) ? "a0\"\\\n/ #"[Below(8)] : Below(256); });
    return {chars.begin(), chars.end()};
  }

  Type NewType() {
    auto number = [&]() -> size_t { return random_() >> Below(64); };
    switch (Below(8)) {
      case 0:
        return VectorType::get(context_, ListOf([&] { return NewType(); }));
      case 1:
        return IntegerType::get(context_, 1 + Below(64), Below(2));
      case 2:
        return TokenType::get(context_);
      case 3:
        return DenseTensorType::get(
            context_, NewType(), ListOf([&]() -> int64_t { return number() - 1; }),
            DataLayout(Below(5)), ListOf([&] { return ListOf(number); }), Below(2));
      default:
        return ToIrType(context_, DataType(Below(13)));
    }
  }

  Attribute NewAttribute() {
    auto f32 = [&] { return NewFloat<float, uint32_t>(); };
    auto f64 = [&] { return NewFloat<double, uint64_t>(); };
    switch (Below(15)) {
      case 0:
        return BoolAttribute::get(context_, Below(2));
      case 1:
        return Int32Attribute::get(context_, random_());
      case 2:
        return Int64Attribute::get(context_, random_());
      case 3:
        return IndexAttribute::get(context_, random_());
      case 4:
        return FloatAttribute::get(context_, f32());
      case 5:
        return DoubleAttribute::get(context_, f64());
      case 6:
        return Complex64Attribute::get(context_, {f32(), f32()});
      case 7:
        return Complex128Attribute::get(context_, {f64(), f64()});
      case 8:
        return StrAttribute::get(context_, NewString());
      case 9:
        return TensorNameAttribute::get(context_, NewString());
      case 10:
        return PointerAttribute::get(context_, this);
      case 11:
        return TypeAttribute::get(context_, NewType());
      case 12:
        return ArrayAttribute::get(context_, ListOf([&] { return NewAttribute(); }));
      case 13:
        return NumberAttribute::get(context_, f64());
      default:
        return {};
    }
  }

  AttributeMap NewAttributes() {
    AttributeMap attributes;
    for (int i = Below(4); i > 0; --i) attributes[NewString()] = NewAttribute();
    return attributes;
  }

  IrContext* context_;
  std::mt19937_64 random_;
};

// Compares handles, not text, so that it would notice what the printer leaves out.
void ExpectSame(const Block& a, const Block& b, IrMapping& mapping) {
  auto pair = [&](Value x, Value y) {
    EXPECT_EQ(x.type(), y.type());
    if (auto argument = x.dyn_cast<BlockArgument>()) {
      EXPECT_EQ(argument.attributes(), y.dyn_cast<BlockArgument>().attributes());
    }
    mapping.Add(x, y);
  };
  ASSERT_EQ(std::tuple(a.size(), a.args_size(), a.kwargs().size()),
            std::tuple(b.size(), b.args_size(), b.kwargs().size()));
  for (size_t i = 0; i < a.args_size(); ++i) pair(a.arg(i), b.arg(i));
  for (const auto& [keyword, value] : a.kwargs()) pair(value, b.kwarg(keyword));
  for (auto x = a.begin(), y = b.begin(); x != a.end(); ++x, ++y) {
    EXPECT_EQ(x->attributes(), y->attributes());
    ASSERT_EQ(std::tuple(x->num_operands(), x->num_results(), x->num_regions()),
              std::tuple(y->num_operands(), y->num_results(), y->num_regions()));
    for (size_t i = 0; i < x->num_operands(); ++i) {
      EXPECT_EQ(mapping.Lookup(x->operand_source(i)), y->operand_source(i));
    }
    for (size_t i = 0; i < x->num_regions(); ++i)
      ASSERT_EQ(x->region(i).size(), y->region(i).size());
    for (size_t i = 0; i < x->blocks().size(); ++i)
      ExpectSame(*x->blocks()[i], *y->blocks()[i], mapping);
    for (size_t i = 0; i < x->num_results(); ++i) pair(x->result(i), y->result(i));
  }
}

TEST_F(TextTest, PrintsWhatItParsed) {
  std::istringstream input(kProgram);
  auto program = Program::Parse(input, context_);
  std::ostringstream printed, streamed;
  program->Print(printed);
  streamed << std::hex << std::setprecision(2) << std::setw(9) << *program;
  EXPECT_EQ(printed.str(), kProgram);
  EXPECT_EQ(streamed.str(), kProgram);
}

TEST_F(TextTest, TypesAndAttributesKeepTheirText) {
  for (std::string text :
       {"b", "index", "f8e4m3fn", "f8e5m2", "vec[vec[],vec[f32,i64]]", "builtin.tensor<f32>",
        "builtin.tensor<0x-1xc128, layout:NHWC, lod:[[0,3],[]], offset:4>", "test.int<8,true>"}) {
    EXPECT_EQ(StrCat(IrParser(context_, text).ParseType()), text);
  }
  for (std::string text :
       {"true", R"("a \"b\" \\ \n \x01 é")", "[]", "[(Int64)-9223372036854775808,<#AttrNull>]",
        "(Float)-inf", "(Float)0.1", "(Float)-0", "(Float)nan", "(Double)-nan", "(Float)0x7fc00001",
        "(Double)1e+200", "(Double)0.30000000000000004", "(Complex64)(1,-2.5)", "(Type)i8",
        "(test.Number)int 3"}) {
    EXPECT_EQ(StrCat(IrParser(context_, text).ParseAttribute()), text);
  }
}

TEST_F(TextTest, RandomProgramsRoundTrip) {
  for (int seed = 0; seed < 200 && !HasFailure(); ++seed) {
    Program program(context_);
    RandomProgram(context_, seed).Fill(*program.block());
    std::string text = program.ToString();
    SCOPED_TRACE(text);
    auto parsed = Program::Parse(text, context_);
    IrMapping mapping;
    ExpectSame(*program.block(), *parsed->block(), mapping);
    EXPECT_EQ(parsed->ToString(), text);
  }
}

TEST_F(TextTest, DamagedTextParsesOrGivesAPlace) {
  for (int seed = 0; seed < 400; ++seed) {
    Program program(context_);
    RandomProgram random(context_, seed);
    if (seed % 2) random.Fill(*program.block());
    std::string text = seed % 2 ? program.ToString() : kProgram;
    text[random.Below(text.size())] = text[random.Below(text.size())];
    text.erase(random.Below(text.size()), seed % 3 == 0 ? text.size() : random.Below(4));
    EXPECT_THAT(ErrorOf([&] { Program::Parse(text, context_); }),
                testing::AnyOf("(no error)", testing::StartsWith("line ")));
  }
}

TEST_F(TextTest, ReadsTextAsPeopleSaveIt) {
  std::string text =
      "\xEF\xBB\xBF// A comment\r\n{\r\n\t(%x)=\"test.any\"():()->tensor<2 x f32> // More\r\n"
      "() = \"test.sink\" () {} : () -> \r\n() = \"test.sink\" () {} : () -> \r\n}";
  auto program = Program::Parse(text, context_);
  EXPECT_EQ(program->num_ops(), 3);
  EXPECT_EQ(program->block()->front().result_type(0), Tensor({2}));
  EXPECT_ERROR(Program::Parse("\xFF\xFE{", context_), "UTF-16");
}

TEST_F(TextTest, ErrorsGiveLineAndColumn) {
  // Each op is on line 3, and `@` marks where its fault is.
  const std::pair<std::string, std::string> cases[] = {
      {R"((%1) = @"test.nope" () : () -> f32)", "unknown op 'test.nope'"},
      {R"((%1) = test.neg @%9)", "%9 is not defined before this use"},
      {R"((@%0) = test.neg %0)", "%0 is defined twice"},
      {R"((%1) = @test.add %0)", "test.add has no custom form; put its name in quotes"},
      {R"((%1, %2) = @test.neg %0)", "test.neg has 1 result types, but 2 results are named"},
      {R"(() = "test.any" (%0) : @(i64) -> ())", "the operands have types [f32], not [i64]"},
      {R"((%1) = "test.any" () : () -> @f33)", "dialect 'builtin' has no type 'f33'"},
      {R"((%1) = "test.any" () : () -> @gpu.ptr)", "dialect 'gpu' is not registered"},
      {R"((%1) = "test.any" () : () -> @test.int<0,true>)", "the width must be positive"},
      {R"((%1) = "test.any" () : () -> tensor<2@*f32>)", "expected 'x', but found '*f32>'"},
      {R"(() = "test.any" () {s:"é",k:@1})",
       "expected an attribute, such as (Int32)1, but found '1}'"},
      {R"(() = "test.any" () {k:(Int32)@2147483648})", "the number is out of range"},
      {R"(() = "test.any" () {k:(@Int)1})", "dialect 'builtin' has no attribute 'Int'"},
      {R"(() = "test.any" () {k:true,@k:true})", "attribute 'k' is given twice"},
      {R"(() = "test.any" () {k:@"open})", "the string is not closed"},
      {R"(() = "test.any" () {k:"@\q"})", "unknown escape sequence"},
      {R"(() = "test.any" () : () -> () { ^(%a: f32) } (%1) = test.neg @%a)",
       "%a is not defined before this use"},
      {R"(() = @"test.one_result" () : () -> ())", "test.one_result: expected 1 result, but got 0"},
      {R"(() = @"test.loop" () : () -> () { ^() })", "test.loop: the body has no terminator"},
      {R"(} @more)", "expected the end of the text, but found 'more'"},
  };
  for (auto [op, message] : cases) {
    size_t at = op.find('@');
    size_t column = at + 1 - (op.find("é") < at);
    std::string text = "\n(%0) = \"test.any\" () : () -> f32\n" + op.erase(at, 1);
    EXPECT_EQ(ErrorOf([&] { Parse(text); }), StrCat("line 3, column ", column, ": ", message));
  }
}

TEST_F(TextTest, NestingIsLimited) {
  auto repeat = [](std::string text, int count) { return StrJoin(std::vector(count, text), ""); };
  auto nests = [&](int n) {
    return std::vector{
        R"((%0) = "test.any" () : () -> )" + repeat("vec[", n) + repeat("]", n),
        R"(() = "test.any" () {k:)" + repeat("[", n) + repeat("]", n) + "} : () -> ()",
        repeat(R"(() = "test.any" () : () -> () {)", n) + repeat("}", n)};
  };
  for (const std::string& text : nests(IrParser::kMaxNesting)) EXPECT_NO_THROW(Normalized(text));
  for (int depth : {IrParser::kMaxNesting + 1, 50000}) {
    for (const std::string& text : nests(depth)) EXPECT_ERROR(Parse(text), "nested more than 128");
  }
}

}  // namespace
}  // namespace pir::test
