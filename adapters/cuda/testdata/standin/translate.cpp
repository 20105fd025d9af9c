// Turns CUDA source into an instrumented shared library, cached by content.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

#include "standin.h"

namespace standin {
namespace {

namespace fs = std::filesystem;

// The sanitizers are used for their calls alone, which accesses.cpp answers.
const char* const compiler =
    "g++ -std=c++17 -Og -pipe -mfma -ffp-contract=off -fno-math-errno -fno-strict-aliasing -fno-exceptions -fPIC -w "
    "-fno-asynchronous-unwind-tables -fsanitize=thread,bounds,integer-divide-by-zero --param tsan-instrument-func-entry-exit=0";

fs::path installFolder() {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&translate), &self);
  return fs::absolute(self.dli_fname).parent_path();
}

std::string shellWord(const std::string& text) { return "'" + std::regex_replace(text, std::regex("'"), "'\\''") + "'"; }

// Reads a kernel's signature, and adds a function that calls it with an array of pointers.
Kernel readSignature(const std::string& line, std::string& entries) {
  static const std::regex head(R"(extern "C" __global__ void __launch_bounds__\((\d+)[^)]*\) (\w+)\()");
  static const std::regex parameter(R"(\s*((const )?(float|unsigned char) ?\*) ?(__restrict__ )?(\w+) /\* (\d+) \*/\s*)");
  std::smatch match;
  if (!regex_search(line, match, head)) throw std::invalid_argument(line);
  Kernel kernel{match[2], "", unsigned(stoul(match[1])), {}, nullptr};
  std::string rest = match.suffix(), call;
  std::istringstream list(rest.substr(0, rest.find(')')));
  for (std::string text; getline(list, text, ',');) {
    if (!regex_match(text, match, parameter)) throw std::invalid_argument(line);
    call += (call.empty() ? "(" : ", (") + match.str(1) + ")p[" + std::to_string(kernel.parameters.size()) + "]";
    kernel.parameters.push_back({match[5], match[3] == "float" ? 4u : 1u, stoull(match[6]), !match[2].matched, match[4].matched});
  }
  entries += "extern \"C\" __attribute__((no_sanitize_thread)) void enter_" + kernel.name + "(char** p) { " + kernel.name + "(" + call + "); }\n";
  return kernel;
}

std::string rewriteShared(const std::string& line) {
  static const std::regex declaration(R"(__shared__ (?:__align__\((\d+)\) )?(float4?) (\w+)((?:\[[^\]]+\])*);)");
  std::string rewritten = regex_replace(line, declaration, "STANDIN_SHARED($3, $1 + 0, $2$4);");
  if (rewritten.find("__shared__") != std::string::npos) throw std::invalid_argument(line);
  return rewritten;
}

// Returns the compiler's complaints.
std::string compile(const std::string& code, const fs::path& file, const fs::path& library) {
  // Built under another name, since other threads and processes may want the same one.
  std::string work = file.string() + "." + std::to_string(gettid());
  std::ofstream(work + ".cpp") << code;
  std::string word = shellWord(work);
  std::string command = std::string(compiler) + " -include " + shellWord(installFolder() / "dialect.h") + " -c " + word + ".cpp -o " + word +
                        ".o 2>&1 && gcc -shared -nostdlib " + word + ".o -o " + word + " " + shellWord(installFolder() / "libcuda.so.1") + " -lm -lc 2>&1";
  FILE* output = popen(command.c_str(), "re");
  if (!output) return "cannot start g++";
  std::string log;
  for (int c; (c = fgetc(output)) != EOF;) log += char(c);
  if (pclose(output) == 0) fs::rename(work, library);
  fs::rename(work + ".cpp", file);
  fs::remove(work + ".o");
  return log;
}

}  // namespace

Translation translate(const std::string& source) {
  fs::path folder = installFolder() / "kernels";
  fs::path file = folder / (digest(source) + ".cpp"), library = fs::path(file).replace_extension(".so");
  Translation result;
  try {
    std::string code, entries;
    std::istringstream lines(source);
    for (std::string line; getline(lines, line); code += line + "\n") {
      std::string statement = line.substr(0, line.find("//"));
      if (statement.find("__global__") != std::string::npos) result.kernels.push_back(readSignature(statement, entries));
      if (statement.find("__shared__") != std::string::npos) line = rewriteShared(statement);
    }
    for (Kernel& kernel : result.kernels) kernel.file = file;
    fs::create_directories(folder);
    if (!fs::exists(library)) result.log = compile(code + entries, file, library);
    if (fs::exists(library)) result.library = library;
  } catch (const std::invalid_argument& line) {
    result.log = std::string("the stand-in cannot read this declaration: ") + line.what();
  }
  return result;
}

}  // namespace standin
