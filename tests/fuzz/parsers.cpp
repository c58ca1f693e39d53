#include "parsers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/files.hpp"
#include "spec/document.hpp"

namespace sbstlab::fuzz {

std::vector<Parser> all_parsers() {
    std::vector<Parser> parsers = engine_parsers();
    std::ranges::move(subject_parsers(), back_inserter(parsers));
    std::ranges::move(suite_parsers(), back_inserter(parsers));
    return parsers;
}

std::string damaged(std::string bytes, Random& random) {
    // clang-format off
    static constexpr std::array pieces{
        "\n", "\r", "\t", " ", ",", ";", ":", "\"", "'", "\\", "$'", "<", ">", "[", "]", "{", "}",
        "-", "&a", "*a", "#", "|", "@@", "..", "/", "\xFF\xFE", "\xEF\xBB\xBF", "-1", "0", "1e999",
        "nan", "2147483647", "4294967296", "9223372036854775807", "18446744073709551615"};
    // clang-format on
    for (auto edits = 1 + random.below(3); edits-- > 0 && !bytes.empty();) {
        const std::size_t at = random.below(bytes.size());
        const std::size_t length = 1 + random.below(random.below(2) == 0 ? 3 : 40);
        switch (random.below(5)) {
            case 0:
                bytes.erase(at, length);
                break;
            case 1:
                bytes.insert(at, bytes.substr(random.below(bytes.size()), length));
                break;
            case 2:
                bytes[at] = static_cast<char>(random.next());
                break;
            case 3:
                bytes.resize(at);
                break;
            default:
                bytes.replace(at, random.below(2), pieces[random.below(pieces.size())]);
        }
    }
    return bytes;
}

std::string shipped(const Path& file) { return read_file(SBSTLAB_SOURCE / file); }

Path saved(const Path& file, std::string_view bytes) {
    // Some file systems wait for the disk when a file is overwritten.
    std::filesystem::remove(file);
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

const Environment& environment() {
    static const Environment instance{.shipped_subjects = SBSTLAB_SOURCE "/subjects",
                                      .read_document = read_document};
    return instance;
}

Value document_without(std::string_view word, const std::string& text) {
    const Value document = parse_document(text, "input.yaml");
    if (to_yaml(document).find(word) != std::string::npos) document.fail("left out of fuzzing");
    return document;
}

void ensure(bool holds, std::source_location where) {
    if (!holds)
        throw std::logic_error(fmt::format("{}:{} does not hold", where.file_name(), where.line()));
}

}  // namespace sbstlab::fuzz
