#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace sbstlab {

/// The numbers of one file, which may have decimal points or commas. 1,250 needs another comma in
/// the file that cannot mark thousands, and beside such a comma 1.250 needs such a point.
class DecimalMarks {
public:
    /// With a point for its comma. What is no number stays as it is.
    std::string plain(std::string_view number, const Location& where);
    /// Throws an InputError if a number could mean two things.
    void finish() const;

    bool has_commas() const { return comma_.is_decimal; }

private:
    struct Mark {
        bool is_decimal = false;
        /// The first number in which it could mark thousands.
        std::string doubtful;
        Location where;
    };

    Mark comma_, point_;
};

}  // namespace sbstlab
