#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sbstlab {

/// Builds CSV (RFC 4180, with LF line ends) in memory. Long outputs write bytes() and clear()
/// every so often.
class Csv {
public:
    /// Text that a spreadsheet would run as a formula gets a leading apostrophe.
    Csv& text(std::string_view cell);
    /// The shortest digits that read back exactly. not_applicable is an empty cell.
    Csv& number(double cell);
    Csv& integer(std::int64_t cell);
    Csv& empty();
    Csv& end_row();

    const std::string& bytes() const { return bytes_; }
    void clear() { bytes_.clear(); }

private:
    Csv& field(std::string_view encoded);

    std::string bytes_;
    bool row_started_ = false;
};

}  // namespace sbstlab
