#include "paddle/inference/profile.h"

#include <iomanip>

#include "paddle/common/strings.h"

namespace pir {
namespace {

template <typename... Cells>
std::string Row(const std::string& name, const Cells&... cells) {
  return (StrCat(std::setw(10), std::fixed, std::setprecision(3), cells) + ...) + "  " + name +
         "\n";
}

std::string Row(const ProfileEntry& entry, double total_seconds) {
  const auto ratio = [](double a, double b) { return b > 0 ? a / b : 0; };
  return Row(entry.sources.empty() ? entry.name : StrCat(entry.name, "  (", entry.sources, ")"),
             entry.calls, entry.seconds * 1e3, ratio(entry.seconds * 1e3, entry.calls),
             ratio(entry.seconds * 100, total_seconds), ratio(entry.flops / 1e9, entry.seconds),
             ratio(entry.bytes / 1e9, entry.seconds));
}

}  // namespace

std::string FormatProfile(const std::vector<ProfileEntry>& entries) {
  ProfileEntry total{.name = "total"};
  for (const ProfileEntry& entry : entries) {
    total.calls += entry.calls;
    total.seconds += entry.seconds;
    total.flops += entry.flops;
    total.bytes += entry.bytes;
  }
  std::string text = Row("instruction", "calls", "total ms", "ms/call", "%", "GFLOP/s", "GB/s");
  for (const ProfileEntry& entry : entries) text += Row(entry, total.seconds);
  return text + Row(total, total.seconds);
}

}  // namespace pir
