#include "test/ir/test_dialect.h"

namespace pir::test {

std::string ErrorOf(FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

void IntegerType::Print(IrPrinter& printer) const {
  printer << '<' << storage()->width << ',' << storage()->is_signed << '>';
}

IntegerType IntegerType::Parse(IrParser& parser) {
  parser.Expect("<");
  int32_t width = parser.ParseNumber<int32_t>();
  PIR_REQUIRE(width > 0, "the width must be positive");
  parser.Expect(",");
  bool is_signed = parser.ParseBool();
  parser.Expect(">");
  return get(parser.ir_context(), width, is_signed);
}

void NumberAttribute::Print(IrPrinter& printer) const {
  if (std::holds_alternative<int64_t>(data())) printer << "int ";
  std::visit([&](auto number) { printer << number; }, data());
}

NumberAttribute NumberAttribute::Parse(IrParser& parser) {
  if (parser.Consume("int")) return get(parser.ir_context(), parser.ParseInteger());
  return get(parser.ir_context(), parser.ParseNumber<double>());
}

TestDialect::TestDialect(IrContext* context)
    : Dialect(name(), context, TypeId::get<TestDialect>()) {
  RegisterTypes<IntegerType, TokenType>();
  RegisterAttributes<NumberAttribute>();
  RegisterOps<AnyOp, SinkOp, AddOp, MulOp, NegOp, FmaOp, LoopOp, SameShapeOp, SameResultShapeOp,
              SameElementOp, SameResultElementOp, SameTypeOp, OneResultOp>();
}

void TestDialect::PrintOperation(const Operation& op, IrPrinter& printer) const {
  auto neg = op.dyn_cast<NegOp>();
  if (!neg) return Dialect::PrintOperation(op, printer);
  printer << op.name() << ' ' << neg.x();
}

void TestDialect::ParseOperation(IrParser& parser, OperationArgument& argument) const {
  if (argument.info.name() != NegOp::name()) return Dialect::ParseOperation(parser, argument);
  Builder builder(ir_context());
  NegOp::Build(builder, argument, parser.ParseValue());
}

std::shared_ptr<IrContext> NewContext() {
  auto context = std::make_shared<IrContext>();
  context->GetOrRegisterDialect<TestDialect>();
  return context;
}

Type IrTest::Tensor(std::vector<int64_t> dims, DataType dtype) const {
  return builder_.tensor_type(dtype, std::move(dims));
}

Operation* IrTest::Any(const std::vector<Value>& operands, const std::vector<Type>& types,
                       size_t num_regions) {
  return builder_.Create(AnyOp::name(), operands, {}, types, num_regions);
}

Operation* IrTest::Sink(const std::vector<Value>& operands) {
  return builder_.Create(SinkOp::name(), operands, {}, {});
}

std::unique_ptr<Program> IrTest::Parse(const std::string& ops) const {
  return Program::Parse("{" + ops + "\n}", context_);
}

}  // namespace pir::test
