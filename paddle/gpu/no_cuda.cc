// What a build without the CUDA toolkit has in place of cuda/.
#include "paddle/gpu/device.h"

namespace pir::gpu {
namespace {

[[noreturn]] void Refuse(int id) {
  Throw<DeviceError>("cannot use GPU ", id, ": this build of paddle-ir has no CUDA");
}

}  // namespace

int DeviceCount() { return 0; }
Properties Describe(int id) { Refuse(id); }
Device& OpenDevice(int id) { Refuse(id); }
std::string CudaVersion() { return {}; }
std::string CudnnVersion() { return {}; }

}  // namespace pir::gpu
