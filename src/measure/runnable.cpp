#include "measure/runnable.hpp"

#include <elf.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace sbstlab::measure {

namespace {

template <class Record>
Record record_at(std::string_view file, std::size_t offset) {
    Record record{};
    file.copy(reinterpret_cast<char*>(&record), sizeof record, offset);
    return record;
}

/// The text alone does not tell: a linker stores "time" as the end of "localtime".
bool names_function(std::string_view executable, std::initializer_list<std::string_view> names) {
    const auto header = record_at<Elf64_Ehdr>(executable, 0);
    const auto section = [&](std::size_t index) {
        return record_at<Elf64_Shdr>(executable, header.e_shoff + index * header.e_shentsize);
    };
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
        const Elf64_Shdr table = section(index);
        if (table.sh_type != SHT_DYNSYM && table.sh_type != SHT_SYMTAB) continue;
        const std::string_view texts = executable.substr(section(table.sh_link).sh_offset);
        for (std::size_t at = 0; at < table.sh_size; at += sizeof(Elf64_Sym)) {
            const auto symbol = record_at<Elf64_Sym>(executable, table.sh_offset + at);
            const std::string_view name = texts.substr(symbol.st_name);
            if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT &&
                std::ranges::count(names, name.substr(0, name.find('\0'))) > 0)
                return true;
        }
    }
    return false;
}

}  // namespace

Runnable::Runnable(BuiltProgram program, Surroundings surroundings)
    : program_(std::move(program)),
      surroundings_(std::move(surroundings)),
      reads_clock_(names_function(
          program_.executable, {"time", "gettimeofday", "clock_gettime", "timespec_get", "ftime"})),
      can_poll_(reads_clock_ ||
                names_function(program_.executable,
                               {"clock", "times", "getrusage", "getrandom", "getentropy",
                                "arc4random", "arc4random_buf", "arc4random_uniform"})) {}

void Runnable::run_all(std::span<const ProgramTest> tests, const ProgramRunner::Reader& read,
                       unsigned placement, const std::function<bool(std::size_t)>& wanted) const {
    std::vector<RunRequest> requests;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (!wanted || wanted(i)) requests.push_back({&tests[i]});
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, requests.size()), [&](const auto& range) {
        const auto part = std::span(requests).subspan(range.begin(), range.size());
        const auto pass_on = [&](std::size_t i, const Execution& execution) {
            read(part[i].test - tests.data(), execution);
        };
        run_each(part, pass_on, placement);
    });
}

ProgramRunner& Runnable::runner(unsigned placement) const {
    auto& own = runners_.local()[placement];
    if (!own) own = std::make_unique<ProgramRunner>(program_, surroundings_, placement);
    return *own;
}

}  // namespace sbstlab::measure
