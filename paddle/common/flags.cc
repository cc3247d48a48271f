#include "paddle/common/flags.h"

#include <gflags/gflags.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

DEFINE_string(allow_cinn_ops, "", "If set, compile only these ops, separated by ';' or ','.");
DEFINE_string(deny_cinn_ops, "", "Never compile these ops, separated by ';' or ','.");
DEFINE_string(max_cpu_isa, "", "The newest instruction set to generate code for.");
DEFINE_bool(print_ir, false, "Print the IR after each pass.");

namespace pir {
namespace {

// gflags' own readers of the environment exit the process on a malformed value.
std::string Read(const char* variable, const std::string& otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? text : otherwise;
}

bool Read(const char* variable, bool otherwise) {
  const std::string text = Read(variable, std::string());
  const auto is = [&](const char* word) { return strcasecmp(text.c_str(), word) == 0; };
  if (is("1") || is("true") || is("yes") || is("on")) return true;
  if (is("0") || is("false") || is("no") || is("off")) return false;
  return otherwise;
}

std::vector<std::string> Split(std::string list) {
  std::ranges::replace_if(list, [](char c) { return c == ';' || c == ','; }, ' ');
  std::istringstream words(list);
  return {std::istream_iterator<std::string>(words), {}};
}

}  // namespace

Flags ReadFlags() {
#define PIR_READ(name) Read("FLAGS_" #name, FLAGS_##name)
  return {.allow_cinn_ops = Split(PIR_READ(allow_cinn_ops)),
          .deny_cinn_ops = Split(PIR_READ(deny_cinn_ops)),
          .max_cpu_isa = PIR_READ(max_cpu_isa),
          .print_ir = PIR_READ(print_ir)};
#undef PIR_READ
}

}  // namespace pir
