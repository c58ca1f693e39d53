#pragma once

#include <string>

#include "report/output/document.hpp"

/// A document in each format. Figures that have not been drawn are left out.
namespace sbstlab::report {

std::string as_terminal_text(const Document& document);
std::string as_markdown(const Document& document);
std::string as_markdown(const Table& table);
std::string as_csv(const Table& table);
/// The table without the rows that only its CSV has room for, which take far less memory as that.
Table condensed(Table table);
/// One file that needs no other.
std::string as_html(const Document& document);

/// Floats that need booktabs and graphicx.
std::string as_latex(const Table& table);
/// An article that inputs every table and figure.
std::string as_latex(const Document& document);
/// Defines \sbstlab{table}{row}{column} for every number shown.
std::string as_latex_macros(const Document& document);

}  // namespace sbstlab::report
