#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/output/document.hpp"

namespace sbstlab::report {

struct NetworkPanel {
    struct Node {
        std::string name;
        double size = 0;
        bool marked = false;
    };
    struct Arrow {
        /// Positions in `nodes`.
        std::size_t from = 0;
        std::size_t to = 0;
        /// From 0 to 1.
        double weight = 0;
    };

    std::string title;
    std::vector<Node> nodes;
    std::vector<Arrow> arrows;
};

/// For up to a few hundred nodes.
Figure network_figure(const NetworkPanel& panel);

}  // namespace sbstlab::report
