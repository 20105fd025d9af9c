// libnvrtc.so.12. It checks that the source compiles, and hands it on as the image.
#include <nvrtc.h>

#include <algorithm>
#include <fstream>
#include <regex>

#include "standin.h"

using namespace standin;

struct _nvrtcProgram {
  std::string source, log, cubin, ptx;
};

#define ENTER() \
  if (askedToFail(__func__)) return NVRTC_ERROR_INTERNAL_ERROR

namespace {

constexpr int architectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};  // NVRTC 12.1's

std::string plantFault(const std::string& source) {
  std::string pattern = setting("PERCEPT_STANDIN_REPLACE");
  if (pattern.empty()) return source;
  std::string planted = regex_replace(source, std::regex(pattern), setting("PERCEPT_STANDIN_WITH"));
  if (planted != source) say("planted a fault");
  return planted;
}

void keep(const std::string& source) {
  if (std::string folder = setting("PERCEPT_STANDIN_SOURCES"); !folder.empty()) std::ofstream(folder + "/" + digest(source) + ".cu") << source;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  switch (result) {
    case NVRTC_SUCCESS: return "NVRTC_SUCCESS";
    case NVRTC_ERROR_INVALID_OPTION: return "NVRTC_ERROR_INVALID_OPTION";
    case NVRTC_ERROR_INVALID_PROGRAM: return "NVRTC_ERROR_INVALID_PROGRAM";
    case NVRTC_ERROR_INVALID_INPUT: return "NVRTC_ERROR_INVALID_INPUT";
    case NVRTC_ERROR_COMPILATION: return "NVRTC_ERROR_COMPILATION";
    default: return "NVRTC_ERROR_INTERNAL_ERROR";
  }
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  ENTER();
  *major = CUDA_VERSION / 1000;
  *minor = CUDA_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  ENTER();
  *count = std::size(architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* list) {
  ENTER();
  std::ranges::copy(architectures, list);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char*, int headers, const char* const*, const char* const*) {
  ENTER();
  if (!source || headers) return NVRTC_ERROR_INVALID_INPUT;
  *program = new _nvrtcProgram;
  (*program)->source = source;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  ENTER();
  if (!*program) return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  ENTER();
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  static const std::regex architecture(R"(--gpu-architecture=((?:sm|compute)_(\d+)))");
  std::string target = "compute_52";
  for (std::string option : std::vector<const char*>(options, options + count)) {
    if (std::smatch match; regex_match(option, match, architecture) && std::ranges::count(architectures, stoi(match[2]))) {
      target = match[1];
    } else if (option != "--fmad=false" && option != "--std=c++17") {
      program->log = "the stand-in does not know the option " + option;
      return NVRTC_ERROR_INVALID_OPTION;
    }
  }
  std::string source = plantFault(program->source);
  Translation translation = translate(source);
  program->log = translation.log;
  if (translation.library.empty()) return NVRTC_ERROR_COMPILATION;
  keep(program->source);
  program->ptx = target + "\n" + source + '\0';
  if (target.starts_with("sm")) program->cubin = cubinMagic + program->ptx;
  return NVRTC_SUCCESS;
}

#define RESULT(name, value)                                              \
  nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t* size) { \
    ENTER();                                                             \
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;                    \
    *size = (value).size();                                              \
    return NVRTC_SUCCESS;                                                \
  }                                                                      \
  nvrtcResult nvrtcGet##name(nvrtcProgram program, char* to) {           \
    ENTER();                                                             \
    if (!program) return NVRTC_ERROR_INVALID_PROGRAM;                    \
    std::ranges::copy(value, to);                                        \
    return NVRTC_SUCCESS;                                                \
  }
RESULT(ProgramLog, program->log + '\0')
RESULT(CUBIN, program->cubin)
RESULT(PTX, program->ptx)
