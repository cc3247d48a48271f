// The path under which some clients include the API.
#pragma once

#include "../../paddle_inference_api.h"
