#pragma once

#include <string>
#include <vector>

#include "stats/sample.hpp"

/// A report's content, in no format yet. All text in it is plain text.
namespace sbstlab::report {

enum class Tone { plain, good, bad, faint };

/// Stands for a number that is undefined or was not measured.
inline constexpr const char* no_number = "–";

struct Cell {
    /// As people read it, without the interval.
    std::string text;
    /// As programs read it; undefined for words.
    stats::Estimate number;
    /// Such as "[0.58, 0.82]", or empty.
    std::string interval;
    /// A mean or the like that includes runs which hit their budget.
    bool capped = false;
    /// "+" or "−" after the number, for a significant difference.
    std::string mark;
    Tone tone = Tone::plain;
    bool bold = false;
};

/// How far something goes. What the terminal shows is on the page too, and all is in the CSV.
enum class Reach { terminal, page, csv };

struct Column {
    std::string heading;
    Reach reach = Reach::terminal;
    bool has_interval = false;
    /// Spans the neighbouring columns that have the same.
    std::string group;
};

struct Row {
    std::vector<Cell> cells;
    Reach reach = Reach::terminal;
};

struct Table {
    /// The base of its file names.
    std::string name;
    std::string title;
    /// The leading columns that name a row.
    std::size_t keys = 1;
    std::vector<Column> columns;
    Reach reach = Reach::terminal;
    std::vector<Row> rows;
    std::vector<std::string> notes;
    /// Set by `condensed`: the whole table, and how many rows it has shed.
    std::string csv;
    std::size_t shed_rows = 0;
};

struct Figure {
    /// The base of its file names.
    std::string name;
    std::string caption;
    /// In CSS pixels.
    int width = 0;
    int height = 0;
    /// gnuplot commands, after those that choose the output.
    std::string script;
    /// It shows further subjects of the figure before it.
    bool continues = false;
    /// Set once it has been drawn.
    std::string svg;
};

struct Section {
    std::string title;
    std::vector<std::string> paragraphs;
    std::vector<Table> tables;
    std::vector<Figure> figures;
};

struct Document {
    std::string title;
    /// What was run.
    std::string summary;
    /// What a reader must know before trusting the rest, such as that runs failed.
    std::vector<std::string> cautions;
    std::vector<std::string> findings;
    std::vector<Section> sections;
};

}  // namespace sbstlab::report
