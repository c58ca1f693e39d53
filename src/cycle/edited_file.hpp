#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sbstlab::cycle {

/// A user's text file with some lines replaced. The others stay as they are, so a diff is small.
class EditedFile {
public:
    explicit EditedFile(const std::filesystem::path& path);

    /// Lines count from 1 in the original. `text` has whole lines, or none.
    void replace(int first, int last, const std::string& text);
    void prepend(const std::string& text) { head_ += text; }
    /// With the original's line ends and UTF-8 byte order mark.
    const std::string& line(int number) const { return lines_.at(number - 1); }
    std::string text() const;

private:
    std::string head_;
    std::vector<std::string> lines_;
    bool has_mark_;
    bool has_returns_;
};

}  // namespace sbstlab::cycle
