// Every failure is an exception; nothing aborts the host process.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "paddle/common/strings.h"

namespace pir {

class Error : public std::exception {
 public:
  explicit Error(std::string message) : message_(std::move(message)) {}
  const char* what() const noexcept override { return message_.c_str(); }

  // Prefixes the place, such as a file or an op. Catch by reference, add it, and `throw;`.
  void AddContext(std::string_view place) { message_ = std::string(place) + ": " + message_; }

 private:
  std::string message_;
};

// Operands, attributes or input data that an op cannot take.
class InvalidArgument : public Error {
  using Error::Error;
};

// A missing, damaged or mismatched file.
class FileError : public Error {
  using Error::Error;
};

// Something valid that this project does not do.
class Unimplemented : public Error {
  using Error::Error;
};

// A bug of ours.
class InternalError : public Error {
  using Error::Error;
};

template <typename E = InvalidArgument, typename... Args>
[[noreturn, gnu::cold, gnu::noinline]] void Throw(const Args&... args) {
  throw E(StrCat(args...));
}

}  // namespace pir

// Rejects a user's mistake. The message is built only on failure.
#define PIR_REQUIRE(condition, ...) \
  do {                              \
    if (!(condition)) [[unlikely]]  \
      ::pir::Throw(__VA_ARGS__);    \
  } while (false)

// Checks an invariant of our own, in every build.
#define PIR_CHECK(condition)                                                                    \
  do {                                                                                          \
    if (!(condition)) [[unlikely]]                                                              \
      ::pir::Throw<::pir::InternalError>("internal error: ", #condition, " in ", __FILE_NAME__, \
                                         ":", __LINE__);                                        \
  } while (false)
