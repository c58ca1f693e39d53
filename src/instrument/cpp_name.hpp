#pragma once

#include <string>
#include <string_view>

namespace sbstlab {

/// A C identifier as C++ can use it: with an underscore if C++ or a test's headers reserve it.
inline std::string cpp_name(const std::string& name) {
    constexpr std::string_view reserved =
        " alignas alignof and and_eq bitand bitor bool catch char8_t char16_t char32_t class compl "
        "concept consteval constexpr constinit const_cast co_await co_return co_yield decltype "
        "delete dynamic_cast explicit export false friend mutable namespace new noexcept not "
        "not_eq nullptr operator or or_eq private protected public reinterpret_cast requires "
        "static_assert static_cast std template testing this thread_local throw true try typeid "
        "typename using virtual wchar_t xor xor_eq "
        "INFINITY INT64_MIN NAN NULL errno sa_handler st_atime st_ctime st_mtime ";
    return reserved.find(" " + name + " ") == std::string_view::npos ? name : name + "_";
}

}  // namespace sbstlab
