#include "report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/files.hpp"
#include "report/figures/gnuplot.hpp"
#include "report/output/formats.hpp"
#include "report/output/sheet.hpp"
#include "report/sections/sections.hpp"

namespace sbstlab::report {
namespace {

namespace fs = std::filesystem;

/// Each takes some 30 ms to draw.
constexpr std::size_t most_figures = 150;

/// Keeps a list of what it writes, so that the next report removes that and nothing of the user's.
class ReportFolder {
public:
    explicit ReportFolder(fs::path folder) : folder_(std::move(folder)) {
        if (!fs::exists(folder_ / list_name)) return;
        std::istringstream lines(read_file(folder_ / list_name));
        for (std::string line; std::getline(lines, line);) {
            const fs::path file = line;
            const bool ours = file == "settings.csv" || file.parent_path() == "tables" ||
                              file.parent_path() == "figures";
            std::error_code ignored;
            if (ours) fs::remove(folder_ / file, ignored);
        }
    }

    void write(const std::string& name, std::string_view bytes) {
        expect(name);
        write_file(folder_ / name, bytes);
    }
    /// For a file that another program writes.
    void expect(const std::string& name) { list_ += name + '\n'; }
    void save_list() const { write_file(folder_ / list_name, list_); }

private:
    static constexpr const char* list_name = ".files";

    fs::path folder_;
    std::string list_;
};

/// Drops what is empty, and gives every table and figure a name of its own.
void tidy(Document& document, const Request& request) {
    UniqueNames table_names;
    UniqueNames figure_names;
    std::size_t figures = 0;
    for (Section& section : document.sections) {
        std::erase_if(section.tables, [](const Table& table) { return table.rows.empty(); });
        for (Table& table : section.tables) table.name = table_names(table.name);
        const std::size_t room = request.figures ? most_figures - figures : 0;
        if (section.figures.size() > room) {
            section.figures.resize(room);
            if (request.figures)
                section.paragraphs.push_back(fmt::format(
                    "A report has at most {} figures. Choose others with --where.", most_figures));
        }
        for (Figure& figure : section.figures) figure.name = figure_names(figure.name);
        figures += section.figures.size();
    }
    std::erase_if(document.sections, [](const Section& section) {
        return section.tables.empty() && section.figures.empty() && section.paragraphs.empty();
    });
}

/// Returns the warnings.
std::string write_files(Document& document, const std::string& settings, const fs::path& path) {
    ReportFolder folder(path);
    std::vector<Figure*> figures;
    for (Section& section : document.sections) {
        for (const Table& table : section.tables) {
            folder.write("tables/" + table.name + ".csv", as_csv(table));
            if (table.reach == Reach::csv) continue;
            folder.write("tables/" + table.name + ".md", as_markdown(table));
            folder.write("tables/" + table.name + ".tex", as_latex(table));
        }
        for (Figure& figure : section.figures) {
            folder.write("figures/" + figure.name + ".gp", gnuplot_script(figure));
            folder.expect("figures/" + figure.name + ".svg");
            folder.expect("figures/" + figure.name + ".pdf");
            figures.push_back(&figure);
        }
    }
    if (!settings.empty()) folder.write("settings.csv", settings);
    folder.save_list();
    const std::string warnings = draw_figures(figures, path / "figures");
    if (!warnings.empty())
        document.cautions.emplace_back("Figures are missing, because gnuplot could not draw them.");
    write_file(path / "index.html", as_html(document));
    write_file(path / "report.md", as_markdown(document));
    write_file(path / "report.tex", as_latex(document));
    write_file(path / "numbers.tex", as_latex_macros(document));
    return warnings;
}

}  // namespace

Outcome write_report(const Results& results, const fs::path& folder, const Request& request) {
    const Runs runs(results);
    const Inquiry inquiry(runs, read_analysis(results.analysis, results.metrics, results.details));
    Document document;
    Outcome outcome{.claims = inquiry.analysis.claims.size(),
                    .complete = runs.stored() >= results.planned_runs};
    outcome.unmet_claims = add_claims(inquiry, document);
    add_overview(inquiry, document);
    if (request.other) add_changes(inquiry, Runs(*request.other), request.other_name, document);
    add_layouts(inquiry, document);
    add_comparison(inquiry, document);
    if (request.figures) add_curves(inquiry, document);
    if (request.figures) add_networks(inquiry, document);
    add_sensitivity(inquiry, document);
    add_correlations(inquiry, document);
    tidy(document, request);
    outcome.terminal = as_terminal_text(document);
    outcome.warnings = write_files(document, settings_csv(inquiry), folder);
    return outcome;
}

}  // namespace sbstlab::report
