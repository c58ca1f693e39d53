#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/table.hpp"
#include "suite/import/reading.hpp"

namespace sbstlab::suites {
namespace {

/// Takes the text before the first comma off `rest`.
std::string_view next_field(std::string_view& rest) {
    const std::string_view field = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), field.size() + 1));
    return field;
}

class Tracefile {
public:
    Tracefile(const FoundFile& file, SourceCoverage& coverage)
        : file_(file), coverage_(coverage), where_{file.path.string()} {}

    void read() {
        const std::string text = read_text(file_.path);
        const auto lines = split_lines(text);
        // A test that ran no measured code has an empty file, and is a test all the same.
        if (std::ranges::none_of(lines, [](auto line) { return line.starts_with("TN:"); }))
            name_test("");
        for (const std::string_view whole_line : lines) {
            ++where_.line;
            const std::string_view line = trimmed(whole_line);
            if (line == "end_of_record") {
                end_record();
            } else if (const auto colon = line.find(':'); colon != line.npos) {
                read_entry(line.substr(0, colon), line.substr(colon + 1));
            } else if (!line.empty() && !line.starts_with('#')) {
                throw InputError(where_, "expected a line of an lcov tracefile, such as DA:12,1");
            }
        }
        if (in_record_) throw InputError(where_, "the file ends before end_of_record");
    }

private:
    struct Function {
        std::int64_t line = 0;
        std::int64_t last_line = 0;
        bool covered = false;
    };

    /// lcov turns each sign in a test's name into _, so a file name that agrees is the truer one.
    void name_test(std::string_view given) {
        const bool agrees = std::ranges::equal(given, file_.name, [](char a, unsigned char b) {
            return a == static_cast<char>(b) || (a == '_' && std::isalnum(b) == 0);
        });
        coverage_.set_test(given.empty() || agrees ? file_.name : std::string(given));
    }

    bool was_hit(std::string_view count) const {
        if (count.empty() || count.find_first_not_of("0123456789-+.e") != count.npos) {
            throw InputError(where_, fmt::format("'{}' is not a count", count.substr(0, 40)));
        }
        return count != "-" && count.find_first_not_of('0') != count.npos;
    }

    void read_entry(std::string_view key, std::string_view rest) {
        if (key == "TN") return name_test(rest);
        if (key == "SF") {
            if (std::exchange(in_record_, true)) throw InputError(where_, "expected end_of_record");
            return coverage_.set_source(rest);
        }
        if (!in_record_) throw InputError(where_, "expected a line that starts with TN: or SF:");
        if (key == "DA") {
            lines_.push_back(whole_number(next_field(rest), where_));
            coverage_.add_line(lines_.back(), was_hit(next_field(rest)));
        } else if (key == "BRDA") {
            const std::int64_t line = whole_number(next_field(rest), where_);
            const auto last = rest.rfind(',');
            coverage_.add({"branch", line, std::string(rest.substr(0, last))},
                          was_hit(rest.substr(last + 1)));
        } else if (key == "FN" || key == "FNL") {
            read_function(key == "FNL", rest);
        } else if (key == "FNDA" || key == "FNA") {
            const Function* const indexed =
                key == "FNA" ? &indexed_[std::string(next_field(rest))] : nullptr;
            const bool covered = was_hit(next_field(rest));
            Function& function = functions_[std::string(rest)];
            if (indexed != nullptr) function = *indexed;
            function.covered |= covered;
        }
    }

    /// FN:line[,last],name or, since lcov 2.2, FNL:index,line[,last].
    void read_function(bool indexed, std::string_view rest) {
        const std::string index(indexed ? next_field(rest) : "");
        Function function{whole_number(next_field(rest), where_)};
        if (!rest.empty() && std::isdigit(static_cast<unsigned char>(rest[0])) != 0) {
            function.last_line = whole_number(next_field(rest), where_);
        }
        (indexed ? indexed_[index] : functions_[std::string(rest)]) = function;
    }

    /// lcov 1 gives no ends, so a function lasts to the last measured line before the next one.
    void end_record() {
        std::set<std::int64_t> starts{INT64_MAX};
        for (const auto& [name, function] : functions_) {
            // A lambda, mangled or not, lies inside another function and does not end it.
            if (!name.starts_with("_ZZ") && name.find("{lambda") == name.npos)
                starts.insert(function.line);
        }
        std::ranges::sort(lines_);
        for (auto& [name, function] : functions_) {
            const auto after = std::ranges::lower_bound(lines_, *starts.upper_bound(function.line));
            if (function.last_line == 0 && after != lines_.begin()) function.last_line = after[-1];
            coverage_.add({"function", function.line, name, function.last_line}, function.covered);
        }
        functions_.clear();
        indexed_.clear();
        lines_.clear();
        in_record_ = false;
    }

    const FoundFile& file_;
    SourceCoverage& coverage_;
    Location where_;
    bool in_record_ = false;
    std::map<std::string, Function> functions_, indexed_;
    std::vector<std::int64_t> lines_;
};

}  // namespace

Draft import_lcov(const ImportRequest& request) {
    SourceCoverage coverage(request);
    for (const auto& path : request.paths) {
        for (const auto& file : find_files(path, {".info", ".lcov"})) {
            Tracefile(file, coverage).read();
        }
    }
    return std::move(coverage).finish();
}

}  // namespace sbstlab::suites
