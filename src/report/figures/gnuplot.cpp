#include "report/figures/gnuplot.hpp"

#include <fmt/format.h>

#include <system_error>

#include "core/files.hpp"
#include "core/process.hpp"
#include "report/data/measure.hpp"

namespace sbstlab::report {
namespace {

/// Enough to be worth a start of gnuplot, and few enough to keep several cores busy.
constexpr std::size_t figures_per_process = 8;

std::string draw_batch(std::span<Figure* const> figures, const std::filesystem::path& folder,
                       bool svg) {
    std::vector<std::string> words{"gnuplot", "--default-settings"};
    if (svg) words.insert(words.end(), {"-e", "svg = 1"});
    for (const Figure* figure : figures) words.push_back(figure->name + ".gp");
    const CommandResult result = run_command(words, folder);
    if (result.exit_code != 0)
        return fmt::format("gnuplot failed in {}:\n{}\n", folder.string(), result.output);
    for (Figure* figure : figures) {
        if (svg) figure->svg = read_file(folder / (figure->name + ".svg"));
    }
    return {};
}

}  // namespace

std::string gnuplot_script(const Figure& figure) {
    return fmt::format(
        R"(# gnuplot {0}.gp draws the PDF; with -e 'svg = 1' before the name, the SVG.
reset
set encoding utf8
if (exists('svg')) {{
    set terminal svg size {1},{2} noenhanced font 'sans,12' background 'white'
    set output '{0}.svg'
}} else {{
    set terminal pdfcairo size {3:.3f}in,{4:.3f}in noenhanced font 'sans,12' fontscale 0.55 linewidth 0.75
    set output '{0}.pdf'
}}
{5}unset output
)",
        figure.name, figure.width, figure.height, figure.width / 96.0, figure.height / 96.0,
        figure.script);
}

std::string draw_figures(const std::vector<Figure*>& figures, const std::filesystem::path& folder) {
    const std::size_t batches = (figures.size() + figures_per_process - 1) / figures_per_process;
    std::vector<std::string> failures(2 * batches);
    try {
        in_parallel(failures.size(), [&](std::size_t job) {
            const auto rest = std::span(figures).subspan(job / 2 * figures_per_process);
            failures[job] = draw_batch(rest.first(std::min(rest.size(), figures_per_process)),
                                       folder, job % 2 == 1);
        });
    } catch (const std::system_error& error) {
        return fmt::format(
            "The report has no figures, because gnuplot did not start ({}). "
            "Run 'sbstlab report' where it is installed.\n",
            error.code().message());
    }
    return fmt::to_string(fmt::join(failures, ""));
}

}  // namespace sbstlab::report
