#pragma once

#include <map>
#include <string>

namespace sbstlab::measure {

/// Something that an execution gave, and that a test can expect.
struct Result {
    /// By the letters of harness.c. The capitals are lists with spaces between their numbers.
    enum class Kind : char {
        integer = 'i',
        real = 'd',
        single = 'f',
        integers = 'I',
        reals = 'D',
        singles = 'F',
        /// With \xNN for what cannot be printed
        text = 's',
        /// "null" or "not null"
        pointer = 'p',
        bytes = 'b',
        /// Of a file that is not there
        absent = 'n',
    };

    Kind kind = Kind::bytes;
    std::string value;

    bool operator==(const Result& other) const {
        return value == other.value && (kind == Kind::absent) == (other.kind == Kind::absent);
    }
};

inline Result absent_result() { return {Result::Kind::absent, "none"}; }

/// By a C expression for what a function left, or by one of the names below.
using Results = std::map<std::string, Result>;

inline constexpr const char* status_result = "exit status";
/// That of a function that did not exit.
inline constexpr const char* returned_status = "none";
inline constexpr const char* output_result = "standard output";
/// Followed by a path.
inline const std::string file_result = "file ";

}  // namespace sbstlab::measure
