#include "jit/aot/linker.h"

#include <fmt/format.h>
#include <lld/Common/Driver.h>
#include <llvm/ObjCopy/ConfigManager.h>
#include <llvm/ObjCopy/ObjCopy.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/FileSystem.h>

#include <fstream>

#include "jit/require.h"

LLD_HAS_DRIVER(elf)

namespace tuff::jit {
namespace {

/// The linker reads and writes only files.
class LinkFolder {
 public:
  LinkFolder() {
    if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("tuff-link", folder_))
      throw std::system_error(error, "cannot make a temporary folder");
  }
  ~LinkFolder() { llvm::sys::fs::remove_directories(folder_); }
  LinkFolder(const LinkFolder&) = delete;
  LinkFolder& operator=(const LinkFolder&) = delete;

  std::string add(std::string_view bytes) {
    const std::string path = nextPath();
    if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
      throw std::system_error(errno, std::generic_category(), "cannot write " + path);
    return path;
  }

  /// Returns the path of the result.
  std::string link(const std::vector<std::string>& arguments) {
    const std::string output = nextPath();
    std::vector<const char*> line{"ld.lld", "--threads=1", "--no-mmap-output-file", "-o", output.c_str()};
    for (const std::string& argument : arguments) line.push_back(argument.c_str());
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    // Without this, a fatal error ends the process and its message is lost.
    llvm::CrashRecoveryContext::Enable();
    const lld::Result result = lld::lldMain(line, stream, stream, {{lld::Gnu, &lld::elf::link}});
    llvm::CrashRecoveryContext::Disable();
    if (result.retCode != 0) throw std::runtime_error("cannot link: " + messages);
    return output;
  }

 private:
  std::string nextPath() { return fmt::format("{}/{}", folder_.c_str(), count_++); }

  llvm::SmallString<128> folder_;
  int count_ = 0;
};

std::unique_ptr<llvm::MemoryBuffer> readLinked(const std::string& path) {
  return require(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path)));
}

/// The runtime's only weak symbols that start so are the C API.
std::string hideAllBut(const std::string& path, std::span<const std::string> exports) {
  namespace objcopy = llvm::objcopy;
  const std::unique_ptr<llvm::MemoryBuffer> bytes = readLinked(path);
  const std::unique_ptr<llvm::object::ObjectFile> object = require(llvm::object::ObjectFile::createObjectFile(*bytes));
  objcopy::ConfigManager config;
  config.Common.StripDebug = true;
  const auto keep = [&](llvm::StringRef name) {
    require(config.Common.SymbolsToKeepGlobal.addMatcher(
        objcopy::NameOrPattern::create(name, objcopy::MatchStyle::Literal, {})));
  };
  std::ranges::for_each(exports, keep);
  for (const llvm::object::SymbolRef& symbol : object->symbols()) {
    const llvm::StringRef name = require(symbol.getName());
    if (name.starts_with("tuff_") && (require(symbol.getFlags()) & llvm::object::SymbolRef::SF_Weak) != 0) keep(name);
  }
  std::string hidden;
  llvm::raw_string_ostream stream(hidden);
  require(objcopy::executeObjcopyOnBinary(config, *object, stream));
  return hidden;
}

std::string makeArchive(const std::string& object) {
  const llvm::NewArchiveMember member(llvm::MemoryBufferRef(object, "world.o"));
  return require(llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab, llvm::object::Archive::K_GNU,
                                            /*Deterministic=*/true, /*Thin=*/false))
      ->getBuffer()
      .str();
}

/// The system's libraries need not be on this machine: an empty one of each name makes the result ask for it.
std::string makeSharedLibrary(LinkFolder& folder, const Platform& platform, const std::string& object) {
  const std::string end = folder.add(platform.part("crtendS.o"));
  std::vector<std::string> arguments{"-shared",
                                     "-Bsymbolic",
                                     "--gc-sections",
                                     "--strip-all",
                                     "--eh-frame-hdr",
                                     "--build-id",
                                     "-z",
                                     "now",
                                     "-z",
                                     "noexecstack",
                                     folder.add(platform.part("crtbeginS.o")),
                                     folder.add(object),
                                     end};
  for (const char* name : {"libstdc++.so.6", "libm.so.6", "libgcc_s.so.1", "libc.so.6"})
    arguments.push_back(folder.link({"-shared", "-soname", name, end}));
  return readLinked(folder.link(arguments))->getBuffer().str();
}

}  // namespace

std::string linkLibrary(const Platform& platform, LibraryKind kind, std::span<const std::string_view> objects,
                        std::span<const std::string> exports) {
  LinkFolder folder;
  // A section group would be merged with the host's of the same name, although its symbols are hidden.
  std::vector<std::string> arguments{"--relocatable", "--force-group-allocation",
                                     folder.add(platform.part("runtime.o"))};
  for (std::string_view object : objects) arguments.push_back(folder.add(object));
  const std::string whole = hideAllBut(folder.link(arguments), exports);
  return kind == LibraryKind::Static ? makeArchive(whole) : makeSharedLibrary(folder, platform, whole);
}

bool exportsSymbol(const std::string& path, const std::string& name) {
  const auto file = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(path));
  const auto* library = file ? llvm::dyn_cast<llvm::object::ELFObjectFileBase>(file->getBinary()) : nullptr;
  return library != nullptr &&
         llvm::any_of(library->getDynamicSymbolIterators(), [&](const llvm::object::ELFSymbolRef& symbol) {
           return symbol.getSize() > 0 && llvm::expectedToOptional(symbol.getName()) == llvm::StringRef(name);
         });
}

}  // namespace tuff::jit
