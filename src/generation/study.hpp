#pragma once

#include "generation/code_subject.hpp"

namespace sbstlab::generation {

struct StudyOptions {
    Stop stop = Stop::feasible;

    void declare(Declaration& d) {
        d.choice("stop", stop, {"feasible", "all", "budget"},
                 "Ends a run once these targets are covered; feasible means all if the subject "
                 "lists none");
    }
};

Record make_record(const Search& search, const CodeSubject& subject);

}  // namespace sbstlab::generation
