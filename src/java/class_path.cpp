#include "java/class_path.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <clocale>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace sbstlab::java {
namespace {

namespace fs = std::filesystem;

/// The largest class of the JDK has 0.3 MB, and all of its classes together 130 MB.
constexpr std::size_t largest_class = 16 << 20;
constexpr std::size_t most_class_bytes = 512 << 20;
constexpr std::size_t most_entries = 1'000'000;
constexpr std::size_t empty_jar_size = 22;

bool is_wanted(const fs::path& entry) {
    return entry.extension() == ".class" && entry.stem() != "module-info" &&
           entry.stem() != "package-info" && *entry.begin() != "META-INF" &&
           !entry.filename().native().starts_with("._");
}

/// Counts bytes before they are read, so that what is too large is refused at once.
class Allowance {
public:
    void take(std::uintmax_t size, const std::string& file) {
        if (size > largest_class) {
            throw InputError({file},
                             fmt::format("a class file may have {} MB", largest_class >> 20));
        }
        bytes_ += size;
        if (bytes_ > most_class_bytes || ++entries_ > most_entries) {
            throw InputError({file}, fmt::format("a version may have {} MB of classes in {} files",
                                                 most_class_bytes >> 20, most_entries));
        }
    }

private:
    std::size_t bytes_ = 0;
    std::size_t entries_ = 0;
};

class Jar {
public:
    explicit Jar(const fs::path& path) : path_(path) {
        // Only the central directory tells whether the archive is whole.
        archive_read_support_format_zip_seekable(archive_.get());
        if (archive_read_open_filename(archive_.get(), path.c_str(), 1 << 16) != ARCHIVE_OK) fail();
    }

    /// Moves to the next entry, if there is one.
    bool next() {
        // A warning says that a name does not fit the locale.
        const int status = archive_read_next_header(archive_.get(), &entry_);
        if (status < ARCHIVE_WARN) fail();
        return status != ARCHIVE_EOF;
    }

    fs::path name() const {
        const char* name = archive_entry_pathname(entry_);
        if (name == nullptr) name = archive_entry_pathname_utf8(entry_);
        return name != nullptr ? name : "";
    }
    std::string where() const { return fmt::format("{}!/{}", path_.string(), name().string()); }
    std::uintmax_t size() const { return archive_entry_size(entry_); }

    std::string content() {
        std::string bytes(size(), '\0');
        // Reading past the end makes libarchive compare the checksum.
        char extra = 0;
        if (archive_read_data(archive_.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
            archive_read_data(archive_.get(), &extra, 1) != 0) {
            fail();
        }
        return bytes;
    }

private:
    [[noreturn]] void fail() const {
        const char* const reason = archive_error_string(archive_.get());
        throw InputError({path_.string()},
                         fmt::format("not a whole jar: {}",
                                     reason != nullptr ? reason : "an entry has the wrong size"));
    }

    fs::path path_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
    archive_entry* entry_ = nullptr;
};

/// Names in jars are UTF-8, and libarchive drops those that the thread's locale cannot spell.
class Utf8Locale {
public:
    Utf8Locale() = default;
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() {
        uselocale(before_);
        if (utf8_ != nullptr) freelocale(utf8_);
    }

private:
    locale_t utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t before_ = uselocale(utf8_);
};

void read_jar(const fs::path& path, Allowance& allowance, Classes& classes) {
    const Utf8Locale locale;
    for (Jar jar(path); jar.next();)
        allowance.take(is_wanted(jar.name()) ? jar.size() : 0, jar.where());
    for (Jar jar(path); jar.next();) {
        if (is_wanted(jar.name())) classes.push_back(parse_class(jar.content(), jar.where()));
    }
}

}  // namespace

Paths files_under(const fs::path& folder, std::string_view extension) {
    Paths files;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end;
         at.increment(error)) {
        if (at->path().extension() == extension && at->is_regular_file())
            files.push_back(at->path());
    }
    if (error) throw InputError({folder.string()}, "cannot read the folder: " + error.message());
    std::ranges::sort(files);
    return files;
}

void require_whole_jars(const Paths& path) {
    const Utf8Locale locale;
    for (const fs::path& entry : path) {
        if (lower_case(entry.extension().native()) != ".jar" || !is_regular_file(entry)) continue;
        // libarchive does not know a jar without entries, which is only its closing record.
        if (file_size(entry) == empty_jar_size && read_file(entry).starts_with("PK")) continue;
        for (Jar jar(entry); jar.next();) {
            if (is_wanted(jar.name()) && jar.size() <= largest_class) jar.content();
        }
    }
}

Classes read_classes(const Paths& path) {
    Classes classes;
    Allowance allowance;
    for (const fs::path& entry : path) {
        const bool folder = is_directory(entry);
        if (!folder && !is_regular_file(entry))
            throw InputError({entry.string()}, "there is no such jar or folder");
        if (!folder && entry.extension() != ".class") {
            read_jar(entry, allowance, classes);
            continue;
        }
        for (const fs::path& file : folder ? files_under(entry, ".class") : Paths{entry}) {
            if (folder && !is_wanted(file.lexically_relative(entry))) continue;
            allowance.take(file_size(file), file);
            classes.push_back(parse_class(read_file(file), file));
        }
    }
    keep_first_of_each_name(classes);
    return classes;
}

void keep_first_of_each_name(Classes& classes) {
    std::ranges::stable_sort(classes, {}, &ClassFile::name);
    classes.erase(std::ranges::unique(classes, {}, &ClassFile::name).begin(), classes.end());
}

std::vector<std::uint32_t> first_features(const Classes& classes) {
    std::vector<std::uint32_t> firsts{0};
    for (const ClassFile& file : classes) firsts.push_back(firsts.back() + file.members.size());
    return firsts;
}

std::uint32_t owner_of(const std::vector<std::uint32_t>& firsts, std::uint32_t feature) {
    return std::ranges::upper_bound(firsts, feature) - firsts.begin() - 1;
}

const ClassFile* find_class(const Classes& classes, std::string_view name) {
    const auto found = std::ranges::lower_bound(classes, name, {}, &ClassFile::name);
    return found != classes.end() && found->name == name ? &*found : nullptr;
}

}  // namespace sbstlab::java
