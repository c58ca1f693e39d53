#include "store/frame.hpp"

#include <xxhash.h>

#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace sbstlab::frame {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Header {
    /// Lets a reader find the next record after a damaged one.
    std::uint32_t mark = 0xf1ab575b;
    std::uint32_t payload_size = 0;
    std::uint64_t checksum = 0;
};
static_assert(sizeof(Header) == header_size);

class Encoder {
public:
    Encoder(std::string& bytes, Kind kind) : bytes_(bytes), start_(bytes.size()) {
        put(Header{});
        put(kind);
    }

    template <class Plain>
    void put(const Plain& value) {
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void put(const std::string& text) {
        put_count(text.size());
        bytes_ += text;
    }
    void put(const DetailColumn& column) {
        put(static_cast<char>(column.index()));
        std::visit([&](const auto& cells) { put(cells); }, column);
    }
    template <class Item>
    void put(const std::vector<Item>& items) {
        put_count(items.size());
        if constexpr (std::is_arithmetic_v<Item>) {
            if (items.empty()) return;
            bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
        } else {
            for (const Item& item : items) put(item);
        }
    }
    void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }

    void finish() {
        const std::size_t size = bytes_.size() - start_ - header_size;
        if (size > std::numeric_limits<std::uint32_t>::max()) {
            bytes_.resize(start_);
            throw std::length_error("the run's details exceed 4 GB");
        }
        const Header header{.payload_size = static_cast<std::uint32_t>(size),
                            .checksum = XXH3_64bits(&bytes_[start_ + header_size], size)};
        std::memcpy(&bytes_[start_], &header, header_size);
    }

private:
    std::string& bytes_;
    std::size_t start_;
};

class Decoder {
public:
    explicit Decoder(std::string_view record) : rest_(record.substr(header_size + 1)) {}

    template <class Plain>
    Plain plain() {
        Plain value{};
        take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }
    std::size_t count() { return plain<std::uint32_t>(); }
    std::string_view text() { return take(count()); }

    void get(std::string& value) { value = text(); }
    void get(DetailColumn& column) {
        const auto type = static_cast<DetailTable::Type>(plain<char>());
        if (column.index() != static_cast<std::size_t>(type)) column = detail_column(type);
        std::visit([&](auto& cells) { get(cells); }, column);
    }
    template <class Item>
    void get(std::vector<Item>& items) {
        const std::size_t size = count();
        require(size);
        items.resize(size);
        if constexpr (std::is_arithmetic_v<Item>) {
            const std::string_view bytes = take(items.size() * sizeof(Item));
            if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
        } else {
            for (Item& item : items) get(item);
        }
    }

private:
    void require(std::size_t size) const {
        if (size > rest_.size()) throw InputError("a journal record is cut short");
    }
    std::string_view take(std::size_t size) {
        require(size);
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
};

Header header_of(std::string_view record) {
    Header header;
    std::memcpy(&header, record.data(), header_size);
    return header;
}

}  // namespace

void append_process(std::string& bytes, double start_time, const Provenance& process) {
    Encoder encoder(bytes, Kind::process);
    encoder.put(start_time);
    encoder.put_count(process.size());
    for (const auto& [key, value] : process) {
        encoder.put(key);
        encoder.put(value);
    }
    encoder.finish();
}

void append_run(std::string& bytes, std::uint64_t index, const Record& record, double seconds) {
    Encoder encoder(bytes, Kind::run);
    encoder.put(index);
    encoder.put(record.status);
    encoder.put(seconds);
    encoder.put(record.metrics);
    encoder.put(record.details);
    encoder.finish();
}

void append_end(std::string& bytes) { Encoder(bytes, Kind::end).finish(); }

std::optional<std::size_t> size_from(std::string_view bytes) {
    if (bytes.size() < header_size) return std::nullopt;
    const Header header = header_of(bytes);
    if (header.mark != Header{}.mark || header.payload_size == 0) return std::nullopt;
    return header_size + header.payload_size;
}

bool is_intact(std::string_view record) {
    return size_from(record) == record.size() &&
           header_of(record).checksum ==
               XXH3_64bits(&record[header_size], record.size() - header_size);
}

Kind kind_of(std::string_view record) { return static_cast<Kind>(record[header_size]); }

double read_process(std::string_view record, Provenance& process) {
    Decoder decoder(record);
    const auto start_time = decoder.plain<double>();
    for (std::size_t left = decoder.count(); left > 0; --left) {
        const std::string key(decoder.text());
        decoder.get(process[key]);
    }
    return start_time;
}

RunHead read_run_head(std::string_view record) {
    Decoder decoder(record);
    return {decoder.plain<std::uint64_t>(), decoder.text()};
}

void read_run(std::string_view record, bool with_details, Outcome& outcome) {
    Decoder decoder(record);
    decoder.plain<std::uint64_t>();
    decoder.get(outcome.record.status);
    outcome.seconds = decoder.plain<double>();
    decoder.get(outcome.record.metrics);
    if (with_details) decoder.get(outcome.record.details);
}

}  // namespace sbstlab::frame
