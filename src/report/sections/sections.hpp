#pragma once

#include <string>

#include "report/data/lineup.hpp"
#include "report/output/document.hpp"

/// Each function adds its sections and findings to the document, if it has anything to say.
namespace sbstlab::report {

/// The title, what was run, and the runs that failed, were capped or are missing.
void add_overview(const Inquiry& inquiry, Document& document);

/// Returns how many claims did not get the verdict that the spec expects.
std::size_t add_claims(const Inquiry& inquiry, Document& document);

/// The spec's own tables.
void add_layouts(const Inquiry& inquiry, Document& document);

/// The lineup against its baseline on each subject, then across subjects.
void add_comparison(const Inquiry& inquiry, Document& document);

/// What the study's detail tables say to draw.
void add_curves(const Inquiry& inquiry, Document& document);

/// A figure for each subject whose runs hold a network.
void add_networks(const Inquiry& inquiry, Document& document);

void add_sensitivity(const Inquiry& inquiry, Document& document);

void add_correlations(const Inquiry& inquiry, Document& document);

/// Each setting against the same in another folder's results.
void add_changes(const Inquiry& inquiry, const Runs& other, const std::string& other_name,
                 Document& document);

/// One row for each subject and setting, with a summary of every metric. Empty if that would be
/// little shorter than `export`.
std::string settings_csv(const Inquiry& inquiry);

}  // namespace sbstlab::report
