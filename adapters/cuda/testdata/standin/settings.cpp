// Environment variables and messages. Variables are read at each use, so a test may
// change them while it runs.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "standin.h"

namespace standin {

std::string setting(const char* name, const std::string& otherwise) {
  const char* value = getenv(name);
  return value ? value : otherwise;
}

bool askedToFail(std::string function) {
  static std::mutex counting;
  static std::string request;
  static long calls;
  std::lock_guard held(counting);
  if (std::string current = setting("PERCEPT_STANDIN_FAIL"); current != request) {
    request = current;
    calls = 0;
  }
  if (request.empty()) return false;
  function = function.substr(0, function.find("_v2"));
  if (!request.starts_with(function + ":") || request != function + ":" + std::to_string(++calls)) return false;
  say("failing %s as asked", request.c_str());
  return true;
}

void say(const char* format, ...) {
  char text[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  fprintf(stderr, "CUDA stand-in: %s\n", text);
}

}  // namespace standin
