#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sbstlab {

/// A place in a user's file. Line 0 means the file as a whole.
struct Location {
    std::string file;
    int line = 0;
};

/// The user's input is wrong. Commands exit 2 on it.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message) : std::runtime_error(message) {}
    InputError(const Location& where, const std::string& message);

    bool has_location() const { return has_location_; }

private:
    bool has_location_ = false;
};

/// "unknown key 'sedes'; did you mean 'seeds'? Allowed: name, seeds"
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& allowed);

}  // namespace sbstlab
