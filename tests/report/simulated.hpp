#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/random.hpp"
#include "report/report.hpp"

namespace sbstlab::report {

using Setting = std::map<std::string, double>;
/// A row of a CSV file, by heading.
using Line = std::map<std::string, std::string>;

/// JSON, or a document in which single quotes stand for double ones.
Value document(std::string json);

/// Results made up to order. A run's `cost` is capped at `budget.cost`, and `quality` is 1 / cost.
class Simulated {
public:
    struct Draw {
        const std::string& subject;
        const Setting& setting;
        int seed;
        /// The same for every setting of a label, as a method's is.
        Random& random;
    };
    /// A negative cost is a failed run.
    using Cost = std::function<double(const Draw&)>;

    Simulated(std::vector<std::string> subjects, int seeds);

    /// What is added from here on runs on these subjects.
    Simulated& on(std::vector<std::string> subjects) {
        subjects_ = std::move(subjects);
        return *this;
    }
    /// The keys of a setting are whole column names.
    Simulated& add(const std::string& label, const Cost& cost,
                   const std::vector<Setting>& settings = {{}});

    /// Writes the report, without figures unless asked.
    Outcome report(const std::string& analysis = "{}", const Request& request = {false});
    std::vector<Line> table(const std::string& name) const;
    /// The one row that has these cells.
    Line row(const std::string& name, const Line& keys) const;
    std::string file(const std::string& name) const { return read_file(folder() / name); }
    const std::filesystem::path& folder() const { return folder_.path(); }

    Results results;

private:
    void append(const Line& texts, const Setting& numbers);

    std::vector<std::string> subjects_;
    int seeds_;
    ScratchFolder folder_;
};

/// Exponential, with this mean.
Simulated::Cost around(double mean);

std::vector<Setting> simplex(int steps);

}  // namespace sbstlab::report
