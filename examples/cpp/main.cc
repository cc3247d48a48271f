// Parses a program of the toy dialect, simplifies it and prints it.
#include <iostream>
#include <memory>

#include "paddle/common/errors.h"
#include "paddle/ir/pass_manager.h"
#include "paddle/ir/program.h"
#include "toy_dialect.h"
#include "toy_passes.h"

// y = x * x + 2 * x
constexpr char kText[] = R"({
    (%x) = "builtin.parameter" () {parameter_name:"x"} : () -> toy.fixed<16>
    (%two) = "builtin.constant" () {value:(Int32)2} : () -> toy.fixed<16>
    (%xx) = "toy.mul" (%x, %x) {} : (toy.fixed<16>, toy.fixed<16>) -> toy.fixed<16>
    (%2x) = "toy.mul" (%two, %x) {} : (toy.fixed<16>, toy.fixed<16>) -> toy.fixed<16>
    (%y) = "toy.add" (%xx, %2x) {} : (toy.fixed<16>, toy.fixed<16>) -> toy.fixed<16>
    () = "builtin.shadow_output" (%y) {output_name:"y"} : (toy.fixed<16>) -> ()
})";

int main() try {
  auto context = std::make_shared<pir::IrContext>();
  context->GetOrRegisterDialect<toy::ToyDialect>();
  std::unique_ptr<pir::Program> program = pir::Program::Parse(kText, context.get());

  pir::PassManager passes(context.get());
  passes.AddPass("cost-before", toy::PrintCost);
  passes.AddPass(toy::CreateSimplifyPass());
  passes.AddPass("cost-after", toy::PrintCost);
  if (!passes.Run(program.get())) return 1;
  std::cout << *program;
} catch (const pir::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
