#include "cycle/edited_file.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "core/files.hpp"
#include "core/table.hpp"

namespace sbstlab::cycle {
namespace {

constexpr const char* byte_order_mark = "\xEF\xBB\xBF";

}  // namespace

EditedFile::EditedFile(const std::filesystem::path& path) {
    const std::string bytes = read_file(path);
    has_mark_ = bytes.starts_with(byte_order_mark);
    has_returns_ = bytes.find("\r\n") != std::string::npos;
    const std::string text = decode_text(bytes);
    for (const std::string_view line : split_lines(text))
        lines_.push_back(std::string(line) + '\n');
}

void EditedFile::replace(int first, int last, const std::string& text) {
    for (int line = first; line <= last; ++line) lines_.at(line - 1) = line == first ? text : "";
}

std::string EditedFile::text() const {
    std::string text = (has_mark_ ? byte_order_mark : "") + head_;
    for (const std::string& line : lines_) text += line;
    return has_returns_ ? boost::replace_all_copy(text, "\n", "\r\n") : text;
}

}  // namespace sbstlab::cycle
