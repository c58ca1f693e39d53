#pragma once

#include <map>

#include "java/dependencies.hpp"
#include "java/tester.hpp"
#include "suite/import/draft.hpp"

namespace sbstlab::java {

/// The ids of a version's classes, methods and source lines.
class Units {
public:
    Units(const Classes& classes, bool with_lines);

    /// Fills the draft's kinds of unit and their locations.
    void describe(suites::Draft& draft) const;
    void add_changes(const Changes& changes, suites::Draft& draft) const;
    void add_coverage(const Covered& covered, suites::DraftTest& test) const;

private:
    const Classes& classes_;
    std::vector<std::uint32_t> firsts_;
    /// By source file and line. Nested classes share a file, and may share a line.
    std::map<std::string, std::map<std::uint32_t, suites::UnitId>> lines_;
    std::vector<const std::map<std::uint32_t, suites::UnitId>*> lines_by_class_;
    suites::UnitId line_count_ = 0;
};

}  // namespace sbstlab::java
