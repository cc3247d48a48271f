#include "paddle/common/flags.h"

#include <gflags/gflags.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

namespace pir {
namespace {

// DEFINE_string and its kin exit the process if the name is taken, as it is when the Python module
// and libpaddle_inference are both loaded. Such a flag is shared instead.
template <typename T>
class Flag {
 public:
  Flag(const char* name, const char* help) : name_(name) {
    std::string existing;
    if (gflags::GetCommandLineOption(name, &existing)) return;
    [[maybe_unused]] const gflags::FlagRegisterer registerer(name, help, __FILE__, &value_,
                                                             &default_);
  }

  // The environment is read here because gflags' own readers exit on a malformed value.
  T Read() const {
    std::string text;
    gflags::GetCommandLineOption(name_.c_str(), &text);
    const char* variable = std::getenv(("FLAGS_" + name_).c_str());
    const T value = Parse(text, default_);
    return variable != nullptr ? Parse(variable, value) : value;
  }

 private:
  static std::string Parse(const std::string& text, const std::string& /*otherwise*/) {
    return text;
  }
  static bool Parse(const std::string& text, bool otherwise) {
    const auto is = [&](const char* word) { return strcasecmp(text.c_str(), word) == 0; };
    if (is("1") || is("true") || is("yes") || is("on")) return true;
    if (is("0") || is("false") || is("no") || is("off")) return false;
    return otherwise;
  }

  const std::string name_;
  T value_{};
  T default_{};
};

Flag<std::string> allow_cinn_ops("allow_cinn_ops", "Compile only these ops, separated by ';'.");
Flag<std::string> deny_cinn_ops("deny_cinn_ops", "Never compile these ops, separated by ';'.");
Flag<std::string> max_cpu_isa("max_cpu_isa", "The newest instruction set to generate code for.");
Flag<std::string> cpu_precision("cpu_precision", "int16, fp32, or empty to follow the Config.");
Flag<std::string> gpu_small_product("gpu_small_product",
                                    "The most multiplies to generate code for.");
Flag<bool> print_ir("print_ir", "Print the IR after each pass.");

std::vector<std::string> Split(std::string list) {
  std::ranges::replace_if(list, [](char c) { return c == ';' || c == ','; }, ' ');
  std::istringstream words(list);
  return {std::istream_iterator<std::string>(words), {}};
}

std::optional<double> Number(const std::string& text) {
  double number = 0;
  return std::istringstream(text) >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

Flags ReadFlags() {
  return {.allow_cinn_ops = Split(allow_cinn_ops.Read()),
          .deny_cinn_ops = Split(deny_cinn_ops.Read()),
          .max_cpu_isa = max_cpu_isa.Read(),
          .cpu_precision = cpu_precision.Read(),
          .gpu_small_product = Number(gpu_small_product.Read()),
          .print_ir = print_ir.Read()};
}

}  // namespace pir
