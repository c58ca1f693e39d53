#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <pugixml.hpp>

#include "core/size_limit.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "suite/import/reading.hpp"

namespace sbstlab::suites {
namespace {

class XmlReport {
public:
    XmlReport(const std::filesystem::path& path, std::initializer_list<std::string_view> roots)
        : path_(path), text_(read_text(within(largest_report, path))) {
        const auto result = document_.load_buffer(text_.data(), text_.size());
        if (!result) throw InputError(at(result.offset), result.description());
        if (std::ranges::find(roots, root().name()) == roots.end()) {
            fail(root(), fmt::format("expected <{}>, not <{:.40}>", fmt::join(roots, "> or <"),
                                     root().name()));
        }
    }

    pugi::xml_node root() const { return document_.document_element(); }

    /// 0 if the attribute is missing.
    std::int64_t number(pugi::xml_node node, const char* attribute) const {
        try {
            return whole_number(node.attribute(attribute).as_string("0"), {});
        } catch (const InputError& error) {
            fail(node, error.what());
        }
    }

    [[noreturn]] void fail(pugi::xml_node node, const std::string& message) const {
        throw InputError(at(node.offset_debug()), message);
    }

private:
    Location at(std::ptrdiff_t offset) const {
        const auto before = std::string_view(text_).substr(0, offset);
        return {path_.string(), static_cast<int>(std::ranges::count(before, '\n') + 1)};
    }

    std::filesystem::path path_;
    std::string text_;
    pugi::xml_document document_;
};

pugi::xml_node counter_of(pugi::xml_node node, const char* type) {
    return node.find_child_by_attribute("counter", "type", type);
}

/// JaCoCo gives a method's first line and how many it has. A constructor's lines may be those of
/// fields anywhere in the class.
std::int64_t last_line_of(const XmlReport& report, pugi::xml_node method,
                          const std::vector<std::int64_t>& lines) {
    const auto counter = counter_of(method, "LINE");
    const auto count = report.number(counter, "missed") + report.number(counter, "covered");
    const auto first = std::ranges::lower_bound(lines, report.number(method, "line"));
    const bool constructor = method.attribute("name").value()[0] == '<';
    return constructor || count == 0 || lines.end() - first < count ? 0 : first[count - 1];
}

void read_jacoco_package(const XmlReport& report, pugi::xml_node package,
                         SourceCoverage& coverage) {
    const std::filesystem::path folder = package.attribute("name").value();
    std::map<std::string, std::vector<std::int64_t>> lines;
    for (const auto source : package.children("sourcefile")) {
        coverage.set_source(folder / source.attribute("name").value());
        auto& numbers = lines[source.attribute("name").value()];
        for (const auto line : source.children("line")) {
            numbers.push_back(report.number(line, "nr"));
            coverage.add_line(numbers.back(), report.number(line, "ci") > 0);
        }
        std::ranges::sort(numbers);
    }
    const auto covered = [&](pugi::xml_node node) {
        return report.number(counter_of(node, "INSTRUCTION"), "covered") > 0;
    };
    for (const auto type : package.children("class")) {
        const std::string source = type.attribute("sourcefilename").value();
        const std::string name = type.attribute("name").value();
        coverage.set_source(folder / source);
        coverage.add({"class", 0, name}, covered(type));
        for (const auto method : type.children("method")) {
            coverage.add({"method", report.number(method, "line"),
                          fmt::format("{}.{}{}", name, method.attribute("name").value(),
                                      method.attribute("desc").value()),
                          last_line_of(report, method, lines[source])},
                         covered(method));
        }
    }
}

/// tests.test_a.TestB is tests/test_a.py::TestB, taking only classes to start with a capital.
std::string pytest_node(std::string scope, const std::string& name) {
    const auto starts_class = [](char dot, unsigned char next) {
        return dot == '.' && std::isupper(next) != 0;
    };
    const auto classes = std::ranges::adjacent_find(scope, starts_class);
    std::replace(scope.begin(), classes, '.', '/');
    return std::string(scope.begin(), classes) + ".py" +
           boost::replace_all_copy(std::string(classes, scope.end()), ".", "::") + "::" + name;
}

/// As the framework that wrote the report takes it on its command line.
std::string junit_test_name(pugi::xml_node test) {
    const std::string scope = test.attribute("classname").value();
    std::string name = test.attribute("name").value();
    const bool pytest = std::string_view(test.parent().attribute("name").value()) == "pytest";
    // pytest reports a file that it skips as a whole, or cannot import, as one test.
    if (pytest && scope.empty() && !name.empty())
        return boost::replace_all_copy(name, ".", "/") + ".py";
    if (scope.empty() || scope == name) return name;
    if (pytest) return pytest_node(scope, name);
    // A test of Java is a method with all its invocations, such as adds(int)[1] or adds[1].
    const bool java = scope.find('.') != std::string::npos;
    const std::size_t end = name.find_first_of("([{ ");
    if (end != name.npos && end > 0 && name[end] != ' ' && (java || name.substr(end) == "()"))
        name.resize(end);
    return scope + (java ? '#' : '.') + name;
}

class JunitRuns {
public:
    explicit JunitRuns(std::string stem) : stem_(std::move(stem)) {}

    void read_run(const std::filesystem::path& path) {
        ++run_;
        for (DraftTest& test : draft_.tests) test.obsolete = true;
        for (const auto& file : find_files(path, {".xml"})) {
            const XmlReport report(file.path, {"testsuites", "testsuite"});
            for (const auto& found : report.root().select_nodes("//testcase"))
                read_test(report, found.node());
        }
    }

    Draft finish() && {
        draft_.stems = {stem_};
        return std::move(draft_);
    }

private:
    void read_test(const XmlReport& report, pugi::xml_node node) {
        const std::string name = junit_test_name(node);
        if (name.empty()) report.fail(node, "this test has no name");
        const auto [known, fresh] = tests_.try_emplace(name, Seen{draft_.tests.size()});
        if (fresh) draft_.tests.push_back({.name = name, .alias = node.attribute("name").value()});
        DraftTest& test = draft_.tests[known->second.index];
        test.obsolete = false;
        if (node.child("failure") || node.child("error")) test.ids[stem_].push_back(run_);

        const std::string_view status = node.attribute("status").value();
        std::string time = node.attribute("time").value();
        if (time.empty() || node.child("skipped") || status == "notrun" || status == "disabled")
            return;
        // Maven writes 1,234.5, and in some locales 0,5.
        if (time.find('.') != std::string::npos) std::erase(time, ',');
        std::ranges::replace(time, ',', '.');
        const auto seconds = parse_real(time);
        if (!seconds || *seconds < 0)
            report.fail(node, fmt::format("'{:.40}' is not a time", time));
        Seen& seen = known->second;
        seen.seconds += *seconds;
        if (std::exchange(seen.last_timed_run, run_) != run_) ++seen.timed_runs;
        test.cost = seen.seconds / seen.timed_runs;
    }

    struct Seen {
        std::size_t index = 0;
        double seconds = 0;
        int timed_runs = 0;
        UnitId last_timed_run = 0;
    };

    std::string stem_;
    UnitId run_ = 0;
    Draft draft_;
    std::unordered_map<std::string, Seen> tests_;
};

}  // namespace

Draft import_jacoco(const ImportRequest& request) {
    SourceCoverage coverage(request);
    for (const auto& path : request.paths) {
        for (const auto& file : find_files(path, {".xml"})) {
            const XmlReport report(file.path, {"report"});
            coverage.set_test(file.name);
            for (const auto& package : report.root().select_nodes("//package")) {
                read_jacoco_package(report, package.node(), coverage);
            }
        }
    }
    return std::move(coverage).finish();
}

Draft import_junit(const ImportRequest& request) {
    JunitRuns runs(request.stem.empty() ? "history" : request.stem);
    for (const auto& path : request.paths) runs.read_run(path);
    return std::move(runs).finish();
}

}  // namespace sbstlab::suites
