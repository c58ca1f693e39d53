#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The little of HDF5 that results need: groups, texts and one-dimensional columns.
namespace sbstlab::hdf5 {

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Owns any HDF5 identifier.
class Handle {
public:
    Handle() = default;
    /// Takes the result of a call, and throws if that failed.
    explicit Handle(std::int64_t id);
    Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle();

    std::int64_t id() const { return id_; }
    /// Unlike the destructor, this reports a failure to write.
    void close();

private:
    std::int64_t id_ = -1;
};

/// Neither takes nor heeds locks: files are replaced whole, never changed.
Handle create_file(const std::filesystem::path& path);
Handle open_file(const std::filesystem::path& path);

Handle create_group(const Handle& parent, const std::string& name);
Handle open_object(const Handle& parent, const std::string& name);
std::vector<std::string> member_names(const Handle& group);

void write_text(const Handle& group, const std::string& name, std::string_view text);
std::string read_text(const Handle& group, const std::string& name);
void set_attribute(const Handle& object, const std::string& name, const std::string& text);
void set_attribute(const Handle& object, const std::string& name, std::int64_t number);

struct ColumnType {
    enum class Kind { integer, real, text, fixed_text };

    Kind kind = Kind::real;
    /// The bytes of a fixed text.
    std::size_t width = 0;
    /// Worth its time only where values repeat.
    bool compressed = true;
};

/// Streams a checksummed column into a group that outlives it.
class ColumnWriter {
public:
    ColumnWriter(const Handle& group, std::string name, ColumnType type);

    void append(std::span<const std::int64_t> cells) { append_bytes(std::as_bytes(cells)); }
    void append(std::span<const double> cells) { append_bytes(std::as_bytes(cells)); }
    void append(std::string_view cell);
    void append(std::span<const std::string> cells);
    /// Returns the dataset.
    const Handle& finish();

private:
    void append_bytes(std::span<const std::byte> bytes);
    void create(std::size_t rows);
    void write_page();

    const Handle* group_;
    std::string name_;
    ColumnType type_;
    Handle datatype_;
    Handle dataset_;
    std::size_t cell_bytes_;
    std::size_t written_ = 0;
    std::string page_;
    std::vector<std::string> texts_;
};

/// Reads cells in any order, and quickly where they are near each other.
class ColumnReader {
public:
    ColumnReader(const Handle& group, const std::string& name);

    std::size_t size() const { return size_; }
    std::int64_t integer(std::size_t row);
    double real(std::size_t row);
    /// Valid until the next call.
    std::string_view text(std::size_t row);

private:
    struct Page {
        std::size_t number = -1;
        std::string bytes;
        std::vector<std::string> texts;
    };

    const Page& page_of(std::size_t row);
    void load(Page& page, std::size_t number) const;

    Handle dataset_;
    Handle datatype_;
    std::size_t cell_bytes_;
    bool variable_;
    std::size_t size_;
    std::array<Page, 4> pages_;
};

}  // namespace sbstlab::hdf5
