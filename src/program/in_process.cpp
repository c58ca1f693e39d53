#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <system_error>

#include "program/executor.hpp"

namespace sbstlab {
namespace {

/// dlopen returns an earlier library for a path that it has seen, and descriptors are reused. So
/// each load spells the path differently, which spares keeping its descriptor open.
std::string unseen_path(const Descriptor& file) {
    static std::atomic<std::uint64_t> loads = 0;
    std::string path = "/proc/self/fd/";
    for (std::uint64_t bits = ++loads; bits > 0; bits /= 2) path += bits % 2 == 0 ? "./" : ".//";
    return path + std::to_string(file.number());
}

class InProcess : public Executor {
public:
    explicit InProcess(const std::string& library)
        : library_(dlopen(unseen_path(memory_file(library)).c_str(), RTLD_NOW | RTLD_LOCAL),
                   dlclose) {
        if (!library_)
            throw std::runtime_error(std::string("cannot load the subject: ") + dlerror());
        entry_ = reinterpret_cast<sbst_entry*>(dlsym(library_.get(), SBST_ENTRY));
    }

    void execute(sbst_batch& batch, const Limits& /*limits*/) override {
        if (const int error = entry_(&batch)) {
            throw std::system_error(error, std::generic_category(), "cannot run the subject");
        }
    }

private:
    std::unique_ptr<void, int (*)(void*)> library_;
    sbst_entry* entry_ = nullptr;
};

}  // namespace

Descriptor memory_file(std::string_view content) {
    Descriptor file(memfd_create("sbstlab-subject", MFD_CLOEXEC), "memfd_create");
    if (write(file.number(), content.data(), content.size()) != std::ssize(content)) {
        throw std::system_error(errno, std::generic_category(), "cannot copy the subject");
    }
    return file;
}

std::unique_ptr<Executor> load_in_process(const std::string& library) {
    return std::make_unique<InProcess>(library);
}

}  // namespace sbstlab
