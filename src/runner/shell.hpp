#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sbstlab {

/// Text that a POSIX shell reads as exactly this word. Plain words stay as they are.
std::string shell_word(std::string_view word);

/// A line that it splits into exactly these words.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace sbstlab
