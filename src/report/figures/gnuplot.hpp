#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/output/document.hpp"

namespace sbstlab::report {

/// A script that needs no other file: `gnuplot NAME.gp` draws NAME.pdf.
std::string gnuplot_script(const Figure& figure);

/// Draws the SVG and PDF of figures whose scripts are in `folder`, and fills in Figure::svg.
/// Returns what went wrong, in whole lines.
std::string draw_figures(const std::vector<Figure*>& figures, const std::filesystem::path& folder);

}  // namespace sbstlab::report
