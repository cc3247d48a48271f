// Messages on stderr, through glog. Link paddle_flags to use them.
#pragma once

#include <source_location>
#include <string_view>

#include "paddle/common/strings.h"

namespace pir {

// Whether glog's verbosity, which GLOG_v sets, is at least `level`.
bool IsLogged(int level);

// It needs no set-up of glog, which is for the host to do, and makes no log file.
void Log(std::string_view message, std::source_location where = std::source_location::current());

}  // namespace pir

// Level 1 is for what happens once a plan, 2 for what happens once a run or a kernel.
#define PIR_VLOG(level, ...)                                            \
  do {                                                                  \
    if (::pir::IsLogged(level)) ::pir::Log(::pir::StrCat(__VA_ARGS__)); \
  } while (false)
