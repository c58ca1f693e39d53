#include "store/hdf5.hpp"

#include <hdf5.h>

#include <algorithm>
#include <cstring>

namespace sbstlab::hdf5 {
namespace {

/// A page is one chunk of the file.
constexpr std::size_t page_rows = 16384;
/// A column this short is not worth compressing.
constexpr std::size_t least_compressed_rows = 256;

/// Throws the innermost message of HDF5's error stack.
template <class Result>
Result checked(Result result) {
    if (result >= 0) return result;
    std::string message;
    const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* kept) {
        if (depth == 0) *static_cast<std::string*>(kept) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &message);
    // A failed system call comes with a dozen fields, of which the user needs one.
    constexpr std::string_view cause = "error message = '";
    if (const auto start = message.find(cause); start != std::string::npos) {
        message.erase(0, start + cause.size());
        message.resize(std::min(message.size(), message.find('\'')));
    }
    throw Error(message);
}

Handle file_access() {
    // HDF5's own clean-up at exit crashes after a write has failed.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    Handle access(H5Pcreate(H5P_FILE_ACCESS));
    checked(H5Pset_file_locking(access.id(), false, true));
    // Whole chunks are read and written, so a cache of them would only copy.
    checked(H5Pset_cache(access.id(), 0, 1, 0, 1));
    return access;
}

Handle text_type(std::size_t width) {
    Handle type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type.id(), std::max<std::size_t>(width, 1)));
    checked(H5Tset_cset(type.id(), H5T_CSET_UTF8));
    if (width != H5T_VARIABLE) checked(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
    return type;
}

Handle datatype_of(const ColumnType& type) {
    using enum ColumnType::Kind;
    if (type.kind == integer) return Handle(H5Tcopy(H5T_NATIVE_INT64));
    if (type.kind == real) return Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
    return text_type(type.kind == text ? H5T_VARIABLE : type.width);
}

Handle line_of(hsize_t size) { return Handle(H5Screate_simple(1, &size, nullptr)); }

Handle rows_of(const Handle& dataset, hsize_t first, hsize_t count) {
    Handle space(H5Dget_space(dataset.id()));
    checked(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, &first, nullptr, &count, nullptr));
    return space;
}

void write_attribute(const Handle& object, const std::string& name, hid_t type, const void* value) {
    const Handle space(H5Screate(H5S_SCALAR));
    const Handle attribute(
        H5Acreate2(object.id(), name.c_str(), type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Awrite(attribute.id(), type, value));
}

}  // namespace

Handle::Handle(std::int64_t id) : id_(checked(id)) {}

Handle::~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
}

void Handle::close() { checked(H5Idec_ref(std::exchange(id_, -1))); }

Handle create_file(const std::filesystem::path& path) {
    const Handle access = file_access();
    // The earliest layout has no checksums, and a damaged bit in it can crash the library. Later
    // ones cannot be read while a user's script has the file open for writing.
    checked(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V18, H5F_LIBVER_V18));
    return Handle(H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access.id()));
}

Handle open_file(const std::filesystem::path& path) {
    const Handle access = file_access();
    return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id()));
}

Handle create_group(const Handle& parent, const std::string& name) {
    const Handle creation(H5Pcreate(H5P_GROUP_CREATE));
    // h5py then lists columns in the order of `export`.
    checked(
        H5Pset_link_creation_order(creation.id(), H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    return Handle(H5Gcreate2(parent.id(), name.c_str(), H5P_DEFAULT, creation.id(), H5P_DEFAULT));
}

Handle open_object(const Handle& parent, const std::string& name) {
    return Handle(H5Oopen(parent.id(), name.c_str(), H5P_DEFAULT));
}

std::vector<std::string> member_names(const Handle& group) {
    std::vector<std::string> names;
    const auto add = [](hid_t, const char* name, const H5L_info_t*, void* found) {
        static_cast<std::vector<std::string>*>(found)->emplace_back(name);
        return 0;
    };
    // HDF5's own sorting crashes when a checksum fails.
    checked(H5Literate(group.id(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names));
    std::ranges::sort(names);
    return names;
}

void write_text(const Handle& group, const std::string& name, std::string_view text) {
    const Handle type = text_type(text.size());
    const Handle space(H5Screate(H5S_SCALAR));
    Handle dataset(H5Dcreate2(group.id(), name.c_str(), type.id(), space.id(), H5P_DEFAULT,
                              H5P_DEFAULT, H5P_DEFAULT));
    checked(H5Dwrite(dataset.id(), type.id(), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                     std::string(text).c_str()));
    dataset.close();
}

std::string read_text(const Handle& group, const std::string& name) {
    const Handle dataset = open_object(group, name);
    const Handle type(H5Dget_type(dataset.id()));
    const Handle space(H5Screate(H5S_SCALAR));
    std::string text(H5Tget_size(type.id()), '\0');
    checked(H5Dread(dataset.id(), type.id(), space.id(), H5S_ALL, H5P_DEFAULT, text.data()));
    return text;
}

void set_attribute(const Handle& object, const std::string& name, const std::string& text) {
    const char* const characters = text.c_str();
    write_attribute(object, name, text_type(H5T_VARIABLE).id(),
                    static_cast<const void*>(&characters));
}

void set_attribute(const Handle& object, const std::string& name, std::int64_t number) {
    write_attribute(object, name, H5T_NATIVE_INT64, &number);
}

ColumnWriter::ColumnWriter(const Handle& group, std::string name, ColumnType type)
    : group_(&group),
      name_(std::move(name)),
      type_(type),
      datatype_(datatype_of(type)),
      cell_bytes_(H5Tget_size(datatype_.id())) {}

void ColumnWriter::append(std::string_view cell) {
    if (type_.kind == ColumnType::Kind::text) {
        texts_.emplace_back(cell);
        if (texts_.size() == page_rows) write_page();
        return;
    }
    if (cell.size() > cell_bytes_) throw std::logic_error(name_ + " is too narrow for its text");
    page_.append(cell).append(cell_bytes_ - cell.size(), '\0');
    if (page_.size() == page_rows * cell_bytes_) write_page();
}

void ColumnWriter::append(std::span<const std::string> cells) {
    for (const std::string& cell : cells) append(cell);
}

void ColumnWriter::append_bytes(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::size_t size = std::min(bytes.size(), page_rows * cell_bytes_ - page_.size());
        page_.append(reinterpret_cast<const char*>(bytes.data()), size);
        bytes = bytes.subspan(size);
        if (page_.size() == page_rows * cell_bytes_) write_page();
    }
}

const Handle& ColumnWriter::finish() {
    write_page();
    return dataset_;
}

void ColumnWriter::create(std::size_t rows) {
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    const hsize_t chunk = std::max<std::size_t>(rows, 1);
    checked(H5Pset_chunk(creation.id(), 1, &chunk));
    // Filters cannot reach texts of variable length.
    if (type_.kind != ColumnType::Kind::text) {
        if (type_.compressed && rows >= least_compressed_rows) {
            checked(H5Pset_shuffle(creation.id()));
            checked(H5Pset_deflate(creation.id(), 1));
        }
        checked(H5Pset_fletcher32(creation.id()));
    }
    const hsize_t none = 0;
    const hsize_t unlimited = H5S_UNLIMITED;
    const Handle space(H5Screate_simple(1, &none, &unlimited));
    dataset_ = Handle(H5Dcreate2(group_->id(), name_.c_str(), datatype_.id(), space.id(),
                                 H5P_DEFAULT, creation.id(), H5P_DEFAULT));
}

void ColumnWriter::write_page() {
    for (const std::string& text : texts_) {
        const char* const characters = text.c_str();
        page_.append(reinterpret_cast<const char*>(&characters), sizeof characters);
    }
    const std::size_t rows = page_.size() / cell_bytes_;
    if (dataset_.id() < 0) create(rows);
    if (rows == 0) return;
    const hsize_t size = written_ + rows;
    checked(H5Dset_extent(dataset_.id(), &size));
    checked(H5Dwrite(dataset_.id(), datatype_.id(), line_of(rows).id(),
                     rows_of(dataset_, written_, rows).id(), H5P_DEFAULT, page_.data()));
    written_ = size;
    page_.clear();
    texts_.clear();
}

ColumnReader::ColumnReader(const Handle& group, const std::string& name)
    : dataset_(open_object(group, name)),
      datatype_(H5Dget_type(dataset_.id())),
      cell_bytes_(H5Tget_size(datatype_.id())),
      variable_(H5Tis_variable_str(datatype_.id()) > 0),
      size_(checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset_.id())).id()))) {
    if (H5Tget_class(datatype_.id()) != H5T_STRING && cell_bytes_ != sizeof(double)) {
        throw Error("the column " + name + " has the wrong type");
    }
}

std::int64_t ColumnReader::integer(std::size_t row) {
    std::int64_t cell = 0;
    std::memcpy(&cell, &page_of(row).bytes[row % page_rows * sizeof cell], sizeof cell);
    return cell;
}

double ColumnReader::real(std::size_t row) { return std::bit_cast<double>(integer(row)); }

std::string_view ColumnReader::text(std::size_t row) {
    const Page& page = page_of(row);
    if (variable_) return page.texts[row % page_rows];
    const char* const cell = &page.bytes[row % page_rows * cell_bytes_];
    return {cell, strnlen(cell, cell_bytes_)};
}

const ColumnReader::Page& ColumnReader::page_of(std::size_t row) {
    if (row >= size_) throw Error("a column is shorter than the others");
    const std::size_t number = row / page_rows;
    Page& page = pages_[number % pages_.size()];
    if (page.number != number) load(page, number);
    return page;
}

void ColumnReader::load(Page& page, std::size_t number) const {
    const std::size_t rows = std::min(page_rows, size_ - number * page_rows);
    page.number = -1;
    page.bytes.resize(rows * cell_bytes_);
    checked(H5Dread(dataset_.id(), datatype_.id(), line_of(rows).id(),
                    rows_of(dataset_, number * page_rows, rows).id(), H5P_DEFAULT,
                    page.bytes.data()));
    page.number = number;
    if (!variable_) return;
    page.texts.resize(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        char* characters = nullptr;
        std::memcpy(static_cast<void*>(&characters), &page.bytes[row * cell_bytes_], cell_bytes_);
        page.texts[row] = characters != nullptr ? characters : "";
        H5free_memory(characters);
    }
}

}  // namespace sbstlab::hdf5

/// For LeakSanitizer: HDF5 leaks when it refuses a damaged file.
extern "C" const char* __lsan_default_suppressions() { return "leak:libhdf5"; }  // NOLINT
