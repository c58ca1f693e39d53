#include "core/decimal_marks.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace sbstlab {

std::string DecimalMarks::plain(std::string_view number, const Location& where) {
    std::string text(number);
    const std::size_t at = text.find_first_of(",.");
    if (at == std::string::npos) return text;
    Mark& mark = text[at] == ',' ? comma_ : point_;
    text[at] = '.';
    if (!parse_real(text)) return std::string(number);
    const std::size_t first = text.find_first_not_of("+-");
    const bool groups_thousands = text.size() == at + 4 && at > first && at <= first + 3 &&
                                  text[first] != '0' && text.find_first_of("eE") == text.npos;
    if (!groups_thousands) {
        mark.is_decimal = true;
    } else if (mark.doubtful.empty()) {
        mark.doubtful = number;
        mark.where = where;
    }
    return text;
}

void DecimalMarks::finish() const {
    const Mark& mark = comma_.is_decimal ? point_ : comma_;
    if (mark.is_decimal || mark.doubtful.empty()) return;
    std::string whole = mark.doubtful;
    std::erase_if(whole, [](char letter) { return letter == ',' || letter == '.'; });
    throw InputError(mark.where,
                     fmt::format("'{0}' could be {1} or a thousandth of that; write {1} or {0}0",
                                 mark.doubtful, whole));
}

}  // namespace sbstlab
