#include "paddle/common/logging.h"

#include <glog/logging.h>

#include <cstdio>
#include <string>

namespace pir {
namespace {

// glog's own route to stderr complains unless InitGoogleLogging was called.
class StderrSink : public google::LogSink {
  void send(google::LogSeverity severity, const char* /*path*/, const char* file, int line,
            const google::LogMessageTime& time, const char* message, size_t size) override {
    std::fputs((ToString(severity, file, line, time, message, size) + "\n").c_str(), stderr);
  }
};

}  // namespace

bool IsLogged(int level) { return FLAGS_v >= level; }

void Log(std::string_view message, std::source_location where) {
  StderrSink sink;
  google::LogMessage(where.file_name(), static_cast<int>(where.line()), google::GLOG_INFO, &sink,
                     /*also_send_to_log=*/false)
          .stream()
      << message;
}

}  // namespace pir
