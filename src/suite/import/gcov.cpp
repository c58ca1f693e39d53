#include <fmt/format.h>
#include <zlib.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/size_limit.hpp"
#include "core/table.hpp"
#include "suite/import/reading.hpp"

namespace sbstlab::suites {
namespace {

constexpr int deepest_json = 64;

/// zlib passes on a file that is not compressed as it is.
std::string read_unzipped(const std::filesystem::path& path) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file) throw InputError({path.string()}, "cannot read the file");
    // Measured first, so that what is too large takes no memory.
    std::size_t size = 0;
    std::array<char, 1 << 16> block{};
    for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;)
        check_size(size += count, largest_report, {path.string()}, "unpacked, it is");
    int error = Z_OK;
    gzerror(file.get(), &error);
    std::string text(size, '\0');
    if (error != Z_OK || gzrewind(file.get()) != 0 ||
        gzread(file.get(), text.data(), size) != std::ssize(text)) {
        throw InputError({path.string()}, "the compressed data is damaged");
    }
    return text;
}

/// The library has no limit, and takes 50 bytes for each level.
void check_nesting(std::string_view json, const std::filesystem::path& path) {
    int depth = 0;
    bool is_quoted = false;
    for (std::size_t i = 0; i < json.size(); i += json[i] == '\\' ? 2 : 1) {
        is_quoted ^= json[i] == '"';
        if (!is_quoted && (json[i] == ']' || json[i] == '}')) --depth;
        if (!is_quoted && (json[i] == '[' || json[i] == '{') && ++depth > deepest_json)
            throw InputError({path.string()},
                             fmt::format("nested deeper than {} levels", depth - 1));
    }
}

/// The library would convert a real of any size.
std::int64_t line_at(const nlohmann::json& object, const char* key) {
    return static_cast<std::int64_t>(
        object.at(key).get_ref<const nlohmann::json::number_unsigned_t&>());
}

void read_gcov_source(const nlohmann::json& source, SourceCoverage& coverage) {
    for (const auto& function : source.at("functions")) {
        coverage.add({"function", line_at(function, "start_line"), function.at("demangled_name"),
                      line_at(function, "end_line")},
                     function.at("execution_count") != 0);
    }
    for (const auto& line : source.at("lines")) {
        const std::int64_t number = line_at(line, "line_number");
        coverage.add_line(number, line.at("count") != 0);
        for (int index = 0; const auto& branch : line.at("branches")) {
            coverage.add({"branch", number, std::to_string(index++)}, branch.at("count") != 0);
        }
    }
}

/// gcov names its files after object files. Those of one test are told apart by their folder.
std::string gcov_test_name(const FoundFile& file, const std::filesystem::path& data_file) {
    const std::filesystem::path name = file.name;
    const std::string own = name.filename();
    const bool by_gcov =
        own == data_file.stem() || own == data_file.filename() || own.find("##") != own.npos;
    if (!by_gcov || file.path.filename().string().find(".gcov.json") == std::string::npos)
        return file.name;
    return name.has_parent_path() ? name.parent_path()
                                  : absolute(file.path).lexically_normal().parent_path().filename();
}

void read_gcov_file(const FoundFile& file, SourceCoverage& coverage) {
    std::istringstream text(decode_text(read_unzipped(file.path)));
    check_nesting(text.view(), file.path);
    // With --stdout, gcov writes one document for each object file.
    while (!(text >> std::ws).eof()) {
        nlohmann::json report;
        text >> report;
        coverage.set_test(gcov_test_name(file, report.value("data_file", "")));
        const std::filesystem::path folder = report.value("current_working_directory", "");
        for (const auto& source : report.at("files")) {
            coverage.set_source(folder / source.at("file").get<std::string>());
            read_gcov_source(source, coverage);
        }
    }
    if (text.view().find('{') == std::string_view::npos) coverage.set_test(file.name);
}

}  // namespace

Draft import_gcov(const ImportRequest& request) {
    SourceCoverage coverage(request);
    for (const auto& path : request.paths) {
        for (const auto& file :
             find_files(path, {".gcov.json.gz", ".gcov.json", ".json.gz", ".json"})) {
            try {
                read_gcov_file(file, coverage);
            } catch (const nlohmann::json::exception& error) {
                throw InputError({file.path.string()},
                                 fmt::format("this is not what gcov --json-format writes: {:.200}",
                                             error.what()));
            }
        }
    }
    return std::move(coverage).finish();
}

}  // namespace sbstlab::suites
