#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "store/source.hpp"

/// The records of a journal. Each is a header and a payload, whose first byte is its Kind.
namespace sbstlab::frame {

enum class Kind : char { process = 'P', run = 'R', end = 'E' };

inline constexpr std::size_t header_size = 16;

void append_process(std::string& bytes, double start_time, const Provenance& process);
void append_run(std::string& bytes, std::uint64_t index, const Record& record, double seconds);
void append_end(std::string& bytes);

/// The size of the whole record, if these bytes can be a header.
std::optional<std::size_t> size_from(std::string_view header);
bool is_intact(std::string_view record);
Kind kind_of(std::string_view record);

struct RunHead {
    std::uint64_t index = 0;
    std::string_view status;
};

/// These take whole, intact records. The first returns the start time.
double read_process(std::string_view record, Provenance& process);
RunHead read_run_head(std::string_view record);
void read_run(std::string_view record, bool with_details, Outcome& outcome);

}  // namespace sbstlab::frame
