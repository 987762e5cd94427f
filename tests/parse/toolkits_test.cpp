// Toolkits as users have them give the same IR; broken ones are refused, with the file and the
// cure. A miniature toolkit stands in for NVIDIA's, under the project's own specs.
#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>

#include "ir/format.hpp"
#include "parse/parse.hpp"
#include "spec/specs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::toolkits_test {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

const Files runtime_package{
    {"cuda.h",
     "#ifndef CUDA_H\n#define CUDA_H\n#include <stddef.h>\n#define CUDA_VERSION 12090\n"
     "typedef int CUresult;\nextern \"C\" {\nCUresult cuInit(size_t flags);\n}\n#endif\n"},
    {"cudaTypedefs.h", "#include <cuda.h>\ntypedef CUresult (*PFN_cuInit_v2000)(size_t);\n"},
    {"cuda_runtime.h", "#include \"crt/host_config.h\"\n#include \"cuda_runtime_api.h\"\n"},
    {"cuda_runtime_api.h", "#define CUDART_VERSION 12090\nextern \"C\" int cudaFree(void*);\n"}};
const Files crt_package{{"crt/host_config.h", "#define HOST_CONFIG\n"}};
const Files nvrtc_package{{"nvrtc.h", "extern \"C\" int nvrtcVersion(int*);\n"}};
const Files nvvm_package{{"nvvm.h", "extern \"C\" int nvvmVersion(int*);\n"}};

class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

class Toolkits : public testing::Test {
 protected:
  void SetUp() override {
    fs::remove_all(scratch);
    install("plain/include");
  }
  void TearDown() override { fs::remove_all(scratch); }

  void write(const std::string& folder, const Files& files) const {
    for (const auto& [name, text] : files) {
      fs::create_directories((scratch / folder / name).parent_path());
      std::ofstream(scratch / folder / name) << text;
    }
  }
  void install(const std::string& folder) const {
    for (const auto& package : {runtime_package, crt_package, nvrtc_package, nvvm_package}) {
      write(folder, package);
    }
  }
  void edit(const std::string& name, const std::string& from, const std::string& to) const {
    write("plain/include", {{name, replace_all(runtime_package.at(name), from, to)}});
  }
  void remove(const std::string& name) const { fs::remove_all(scratch / "plain/include" / name); }

  parse::Parsed run(const std::string& folder, const std::vector<std::string>& only = {}) const {
    return parse::parse_toolkit(parse::open_toolkit(scratch / folder, specs), specs, only);
  }
  std::string ir_of(const std::string& folder) const {
    std::string text;
    for (const auto& library : run(folder).libraries) text += ir::to_json(library);
    return text;
  }
  std::string refusal(const std::string& folder = "plain",
                      const std::vector<std::string>& only = {}) const {
    try {
      run(folder, only);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  const fs::path scratch = fs::canonical(CUBIND_BINARY_DIR) / "tests/parse/scratch";
  std::vector<spec::Library> specs = spec::read_library_specs(CUBIND_SOURCE_DIR "/specs/libraries");
};

TEST_F(Toolkits, EveryLayoutGivesTheSameIr) {
  const std::string expected = ir_of("plain");
  EXPECT_THAT(expected, AllOf(HasSubstr("cuInit"), HasSubstr("cudaFree"), HasSubstr("nvrtcVersion"),
                              HasSubstr("nvvmVersion")));
  for (const auto& package : {runtime_package, crt_package, nvrtc_package}) {
    write("root/targets/x86_64-linux/include", package);
    write("conda/targets/sbsa-linux/include", package);
  }
  write("root/nvvm/include", nvvm_package);
  write("root/targets/sbsa-linux/include", {{"cuda.h", "#error another target\n"}});
  fs::create_directory_symlink("targets/x86_64-linux/include", scratch / "root/include");
  write("conda/nvvm/include", nvvm_package);
  write("conda/include", {{"stddef.h", "#error not the toolkit's\n"}});
  for (const std::string site : {"wheels", "venv/lib/python3.11/site-packages"}) {
    write(site + "/nvidia/cuda_runtime/include", runtime_package);
    write(site + "/nvidia/cuda_nvcc/include", crt_package);
    write(site + "/nvidia/cuda_nvcc/nvvm/include", nvvm_package);
    write(site + "/nvidia/cuda_nvrtc/include", nvrtc_package);
  }
  install("one wheel/nvidia/cu13/include");
  install("with space, \"é\" & *");
  fs::create_directory_symlink("plain", scratch / "link");
  for (const char* folder : {"plain/include/", "link", "root", "root/include", "conda", "wheels",
                             "wheels/nvidia", "venv", "one wheel", "with space, \"é\" & *"}) {
    EXPECT_EQ(ir_of(folder), expected) << folder;
  }
}

TEST_F(Toolkits, IsFoundThroughTheEnvironment) {
  write("plain/bin", {{"nvcc", ""}});
  install("chosen/include");
  const Variable root("CUDAToolkit_ROOT", "");
  const Variable no_path("CUDA_PATH", "");
  const Variable path("PATH", (scratch / "plain/bin").string());
  EXPECT_EQ(parse::find_toolkit(specs).include_folders.at(0), scratch / "plain/include");
  const Variable chosen("CUDA_PATH", (scratch / "chosen").string());
  EXPECT_EQ(parse::find_toolkit(specs).include_folders.at(0), scratch / "chosen/include");
  EXPECT_EQ(parse::find_toolkit(specs).found_by, "CUDA_PATH");
  const Variable wrong("CUDAToolkit_ROOT", (scratch / "plain/bin").string());
  EXPECT_THROW(parse::find_toolkit(specs), InputError);
}

TEST_F(Toolkits, AnAbsentLibraryIsLeftOutWithANotice) {
  remove("nvrtc.h");
  EXPECT_THAT(run("plain").notices, Contains(HasSubstr("nvrtc is left out: nvrtc.h")));
  EXPECT_THAT(refusal("plain", {"nvrtc"}), HasSubstr("nvrtc.h is not in"));
  EXPECT_THAT(refusal("plain", {"drvier"}), HasSubstr("did you mean \"driver\""));
}

TEST_F(Toolkits, AnAbsentSystemHeaderLeavesOneLibraryOut) {
  write("plain/include", {{"nvrtc.h", "#include <absent/window.h>\n"}});
  EXPECT_THAT(refusal(), HasSubstr("nvrtc.h:1: 'absent/window.h' file not found"));
  for (auto& spec : specs) spec.system_headers = {{"absent/window.h", "libwindow-dev"}};
  EXPECT_THAT(run("plain").notices,
              Contains(AllOf(HasSubstr("nvrtc"), HasSubstr("libwindow-dev"))));
}

TEST_F(Toolkits, AFolderWithoutHeadersIsRefused) {
  EXPECT_THAT(refusal("nowhere"), HasSubstr("nowhere: is not a folder"));
  fs::create_directories(scratch / "empty");
  EXPECT_THAT(refusal("empty"), HasSubstr("empty: holds none of cuda.h"));
  write("alone", nvrtc_package);
  EXPECT_THAT(refusal("alone"), HasSubstr("no header here gives the toolkit's release"));
}

TEST_F(Toolkits, AMissingPartIsNamed) {
  remove("crt");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("crt/host_config.h"), HasSubstr("toolkit is incomplete")));
  remove("cudaTypedefs.h");
  EXPECT_THAT(refusal("plain", {"driver"}), HasSubstr("cudaTypedefs.h is missing"));
}

TEST_F(Toolkits, AMissingPartIsNeverTakenFromTheSystem) {
  remove("crt");
  write("system", crt_package);
  const Variable path("CPLUS_INCLUDE_PATH", (scratch / "system").string());
  EXPECT_THAT(refusal(), HasSubstr("system/crt/host_config.h: was included in place of"));

  // No spec names this one; only the toolkit around it gives it away.
  write("plain/include", {{"nvrtc.h", "#include \"unnamed.h\"\n" + nvrtc_package.at("nvrtc.h")}});
  write("system", {{"unnamed.h", "typedef int unnamed;\n"}});
  EXPECT_EQ(refusal("plain", {"nvrtc"}), "accepted");
  install("system");
  EXPECT_THAT(refusal("plain", {"nvrtc"}), HasSubstr("system/unnamed.h: was included in place of"));
}

TEST_F(Toolkits, AnEmptyHeaderIsRefused) {
  for (const std::string name : {"cuda.h", "cudaTypedefs.h", "crt/host_config.h", "nvrtc.h"}) {
    install("plain/include");
    write("plain/include", {{name, "/* only its licence */\n"}});
    EXPECT_THAT(refusal(), AllOf(HasSubstr(name + ":"), HasSubstr("empty")));
  }
}

TEST_F(Toolkits, AHeaderThatIsCutShortIsRefused) {
  const std::string whole = runtime_package.at("cuda.h");
  for (std::size_t size = 0; size + 1 < whole.size(); size += 13) {
    write("plain/include", {{"cuda.h", whole.substr(0, size)}});
    EXPECT_THAT(refusal("plain", {"driver"}), HasSubstr("cuda.h:")) << size;
  }
  install("plain/include");
  for (const std::string end : {"extern \"C\" {\n", "struct a {\n", "int f(int,", "int", "/* a"}) {
    write("plain/include", {{"nvrtc.h", nvrtc_package.at("nvrtc.h") + end}});
    EXPECT_THAT(refusal("plain", {"nvrtc"}), HasSubstr("nvrtc.h:")) << end;
  }
}

TEST_F(Toolkits, AnyErrorStopsTheRun) {
  edit("cuda.h", "size_t flags", "no_such_type flags");
  EXPECT_THAT(refusal(), HasSubstr("cuda.h:7: unknown type name 'no_such_type'"));
}

TEST_F(Toolkits, MixedReleasesAreRefused) {
  edit("cudaTypedefs.h", "cuInit", "cuOther");
  EXPECT_THAT(refusal(), HasSubstr("cudaTypedefs.h: has no typedef for cuInit"));
  edit("cudaTypedefs.h", "v2000", "v13000");
  EXPECT_THAT(refusal(), HasSubstr("cudaTypedefs.h: gives cuInit the version 13000"));
  edit("cuda_runtime_api.h", "12090", "13000");
  EXPECT_THAT(refusal(), AllOf(HasSubstr("cuda_runtime_api.h: is of release 13.0"),
                               HasSubstr("cuda.h is of 12.9")));
}

TEST_F(Toolkits, MissingBuiltinHeadersAreNamed) {
  const Variable folder("CUBIND_CLANG_RESOURCE_DIR", scratch.string());
  EXPECT_THAT(refusal(), AllOf(HasSubstr("stddef.h"), HasSubstr("install libclang-dev")));
}

}  // namespace cubind::toolkits_test
