#include "measure/test_text.hpp"

#include <fmt/format.h>

#include "program/whole/shell_words.hpp"

namespace sbstlab::measure {

std::string show_test(const ProgramTest& test) {
    std::vector<std::string> words;
    words.reserve(test.arguments.size());
    for (const std::string& argument : test.arguments) words.push_back(quote_shell_word(argument));
    if (!test.input.empty()) words.push_back("< " + quote_shell_word(test.input));
    for (const auto& [path, content] : test.files)
        words.push_back(fmt::format("[{}: {}]", quote_shell_word(path), quote_shell_word(content)));
    return fmt::to_string(fmt::join(words, " "));
}

}  // namespace sbstlab::measure
