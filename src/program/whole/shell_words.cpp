#include "program/whole/shell_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace sbstlab {
namespace {

constexpr std::string_view escape_letters = "ntrabefv\\'\"";
constexpr std::string_view escaped_bytes = "\n\t\r\a\b\x1b\f\v\\'\"";

bool is_one_of(char byte, std::string_view bytes) {
    return bytes.find(byte) != std::string_view::npos;
}

class WordReader {
public:
    WordReader(std::string_view line, const Location& where) : rest_(line), where_(where) {}

    bool is_at_end() {
        while (skip(" ") || skip("\t")) {
        }
        return rest_.empty() || rest_.front() == '#';
    }

    bool skip(std::string_view start) {
        const bool found = rest_.starts_with(start);
        if (found) rest_.remove_prefix(start.size());
        return found;
    }

    std::string word() {
        std::string word;
        while (!rest_.empty() && !is_one_of(rest_.front(), " \t<")) {
            if (skip("$'")) {
                while (!skip("'")) word += skip("\\") ? escape() : next();
            } else if (skip("'")) {
                while (!skip("'")) word += next();
            } else if (skip("\"")) {
                while (!skip("\"")) word += in_double_quotes();
            } else if (is_one_of(rest_.front(), "|&;>()`")) {
                fail(fmt::format("no shell reads this line, so {} must be in quotes", next()));
            } else {
                skip("\\");
                word += next();
            }
        }
        return word;
    }

    [[noreturn]] void fail(const std::string& message) const { throw InputError(where_, message); }

private:
    char next() {
        if (rest_.empty()) fail("the line ends inside a quote or after a backslash");
        const char byte = rest_.front();
        rest_.remove_prefix(1);
        return byte;
    }

    char in_double_quotes() {
        if (rest_.size() > 1 && is_one_of(rest_[1], "\"\\$`")) skip("\\");
        return next();
    }

    char escape() {
        const bool is_hexadecimal = skip("x");
        const std::string_view digits = rest_.substr(0, is_hexadecimal ? 2 : 3);
        unsigned byte = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(),
                                                  byte, is_hexadecimal ? 16 : 8);
        rest_.remove_prefix(end - digits.data());
        if (error == std::errc()) return static_cast<char>(byte);
        const std::size_t letter = escape_letters.find(next());
        if (is_hexadecimal || letter == std::string_view::npos)
            fail(R"(in $'...', a backslash starts \n, \t, \r, \\, \' or \xNN)");
        return escaped_bytes[letter];
    }

    std::string_view rest_;
    const Location& where_;
};

}  // namespace

ShellWords split_shell_words(std::string_view line, const Location& where) {
    ShellWords split;
    for (WordReader reader(line, where); !reader.is_at_end();) {
        if (!reader.skip("<")) {
            split.words.push_back(reader.word());
        } else if (split.input || reader.is_at_end()) {
            reader.fail("< must stand once, before a file's name");
        } else {
            split.input = reader.word();
        }
    }
    return split;
}

void check_arguments(const std::vector<std::string>& words, const Location& where) {
    for (const std::string& word : words) {
        if (word.find('\0') != word.npos)
            throw InputError(where, "an argument cannot hold a zero byte");
    }
}

std::string quote_shell_word(std::string_view word) {
    const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
    const auto is_plain = [&](char byte) {
        return is_printable(byte) && (std::isalnum(byte) != 0 || is_one_of(byte, "-_./=+,:@%"));
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    if (std::ranges::all_of(word, is_printable) && !is_one_of('\'', word))
        return fmt::format("'{}'", word);
    std::string quoted = "$'";
    for (const char byte : word) {
        if (is_one_of(byte, "\n\t\r\\'")) {
            quoted += {'\\', escape_letters[escaped_bytes.find(byte)]};
        } else if (is_printable(byte)) {
            quoted += byte;
        } else {
            quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    }
    return quoted + "'";
}

}  // namespace sbstlab
