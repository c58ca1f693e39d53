#include "spec/document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <set>
#include <sstream>

#include "core/size_limit.hpp"
#include "core/table.hpp"

namespace sbstlab {
namespace {

constexpr std::size_t most_document_bytes = 16 << 20;
constexpr std::size_t most_document_nodes = 1'000'000;
constexpr std::size_t deepest_nesting = 64;

/// Builds the tree from the parser's events. yaml-cpp's own tree accepts duplicate keys and cycles.
class TreeBuilder final : public YAML::EventHandler {
public:
    TreeBuilder(std::string origin, bool numbered)
        : origin_(std::move(origin)), numbered_(numbered), root_(Value::empty({origin_}, "")) {}

    const Value& root() const { return root_; }
    Location at(const YAML::Mark& mark) const { return {origin_, numbered_ ? mark.line + 1 : 0}; }
    const Location& latest() const { return latest_; }

    void OnDocumentStart(const YAML::Mark&) override { ++documents_; }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        // The mark of a missing value is that of the next token.
        const bool after_key = !open_.empty() && open_.back().key;
        add({Value::empty(after_key ? open_.back().key->location() : at(mark), name())}, anchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  const std::string& text) override {
        latest_ = at(mark);
        if (boost::locale::conv::utf_to_utf<char>(text) != text || text.find('\0') != text.npos) {
            throw InputError(latest_, "this is not UTF-8 text; save the file as UTF-8");
        }
        add({.value = Value::scalar(latest_, name(), text), .bytes = text.size()}, anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        latest_ = at(mark);
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) throw InputError(latest_, "an alias stands inside its anchor");
        add(found->second, YAML::NullAnchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value) override {
        begin(mark, anchor, false);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value) override {
        begin(mark, anchor, true);
    }
    void OnSequenceEnd() override { end(); }
    void OnMapEnd() override { end(); }

private:
    /// A node, with the size and depth that it has once aliases are expanded.
    struct Measured {
        Value value;
        std::size_t nodes = 1;
        std::size_t depth = 0;
        std::size_t bytes = 0;
    };
    struct Collection {
        Location where;
        std::string name;
        YAML::anchor_t anchor;
        bool is_map;
        std::size_t nodes = 1;
        std::size_t depth = 1;
        std::size_t bytes = 0;
        std::vector<Value> items;
        std::vector<Value::Entry> entries;
        std::vector<Value> merged;
        std::optional<Value> key;
    };

    std::string name() const {
        if (open_.empty()) return "";
        const Collection& parent = open_.back();
        return parent.key ? parent.key->text().substr(0, 80) : parent.name;
    }

    void check_limits(std::size_t nodes, std::size_t depth) const {
        if (depth > deepest_nesting) {
            throw InputError(latest_, fmt::format("nested deeper than {} levels", deepest_nesting));
        }
        if (nodes > most_document_nodes) {
            throw InputError(latest_, fmt::format("more than {} values, counting those of aliases",
                                                  most_document_nodes));
        }
    }

    void begin(const YAML::Mark& mark, YAML::anchor_t anchor, bool is_map) {
        latest_ = at(mark);
        open_.push_back({latest_, name(), anchor, is_map});
        check_limits(0, open_.size());
    }

    void end() {
        Collection done = std::move(open_.back());
        open_.pop_back();
        std::set<std::string> keys;
        for (const Value::Entry& entry : done.entries) keys.insert(entry.key);
        for (const Value& source : done.merged) {
            for (const Value::Entry& entry : source.entries()) {
                if (keys.insert(entry.key).second) done.entries.push_back(entry);
            }
        }
        add({done.is_map ? Value::map(done.where, done.name, std::move(done.entries))
                         : Value::list(done.where, done.name, std::move(done.items)),
             done.nodes, done.depth, done.bytes},
            done.anchor);
    }

    void add(const Measured& node, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
        if (open_.empty()) return finish_document(node.value);
        Collection& parent = open_.back();
        parent.nodes += node.nodes;
        parent.depth = std::max(parent.depth, node.depth + 1);
        check_limits(parent.nodes, parent.depth);
        check_size(parent.bytes += node.bytes, most_document_bytes, latest_, "with aliases it is");
        if (!parent.is_map) return parent.items.push_back(node.value);
        if (!parent.key) {
            if (!node.value.is_scalar()) node.value.fail("a key must be plain text");
            parent.key = node.value;
            return;
        }
        if (parent.key->text() == "<<") {
            for (const Value& source : node.value.one_or_many()) parent.merged.push_back(source);
        } else {
            parent.entries.push_back({parent.key->text(), parent.key->location(), node.value});
        }
        parent.key.reset();
    }

    void finish_document(const Value& value) {
        // The parser gives empty documents without end for a stray comma.
        if (documents_ > 4) throw InputError(value.location(), "not valid YAML: stray text");
        if (value.is_empty()) return;
        if (!root_.is_empty()) value.fail("a second YAML document starts here; only one is read");
        root_ = value;
    }

    std::string origin_;
    bool numbered_;
    Value root_;
    Location latest_{origin_};
    int documents_ = 0;
    std::vector<Collection> open_;
    std::map<YAML::anchor_t, Measured> anchors_;
};

void emit(YAML::Emitter& out, const Value& value) {
    if (value.is_empty()) {
        out << YAML::Null;
    } else if (value.is_scalar()) {
        out << value.text();
    } else if (value.is_list()) {
        if (std::ranges::all_of(value.items(), &Value::is_scalar)) out << YAML::Flow;
        out << YAML::BeginSeq;
        for (const Value& item : value.items()) emit(out, item);
        out << YAML::EndSeq;
    } else {
        out << YAML::BeginMap;
        for (const Value::Entry& entry : value.entries()) emit(out << entry.key, entry.value);
        out << YAML::EndMap;
    }
}

InputError syntax_error(const YAML::Exception& error, const std::string& text,
                        const TreeBuilder& builder) {
    const auto lines = split_lines(text);
    const std::string intro = "not valid YAML: ";
    // Text pasted from a web page has these, and they look like spaces.
    for (int line = 0; line <= error.mark.line && line < std::ssize(lines); ++line) {
        if (lines[line].substr(0, lines[line].find('#')).find("\u00a0") == text.npos) continue;
        YAML::Mark mark;
        mark.line = line;
        return {builder.at(mark), intro + "this line has a no-break space; type a plain one"};
    }
    if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR) {
        return {builder.latest(), intro + "a quote here or below is never closed"};
    }
    if (error.mark.line < 0 || error.mark.line >= std::ssize(lines)) {
        return {builder.latest(), intro + error.msg};
    }
    const std::string shown(trimmed(lines[error.mark.line]).substr(0, 60));
    return {builder.at(error.mark), fmt::format("{}{}, in '{}'", intro, error.msg,
                                                boost::locale::conv::utf_to_utf<char>(shown))};
}

/// The parser holds all of a bracketed list, at hundreds of bytes a sign, before it tells of any.
void check_punctuation(const std::string& text, const std::string& origin) {
    const std::size_t signs =
        std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; });
    if (signs <= most_document_nodes) return;
    throw InputError({origin},
                     fmt::format("more than {} commas and brackets", most_document_nodes));
}

}  // namespace

Value read_document(const std::filesystem::path& path) {
    return parse_document(read_text(within(most_document_bytes, path)), path);
}

Value parse_document(const std::string& text, const std::string& origin, bool numbered) {
    check_size(text.size(), most_document_bytes, {origin});
    check_punctuation(text, origin);
    // An unclosed quote swallows the rest of the text, unless it meets the end-of-document marker.
    std::istringstream stream(text + (text.ends_with('\n') ? "...\n" : "\n...\n"));
    TreeBuilder builder(origin, numbered);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        throw syntax_error(error, text, builder);
    }
    return builder.root();
}

std::string to_yaml(const Value& value) {
    YAML::Emitter out;
    emit(out, value);
    return std::string(out.c_str()) + "\n";
}

Value with_entry(const Value& map, const std::string& key, const Value& value) {
    auto entries = map.is_empty() ? std::vector<Value::Entry>{} : map.entries();
    const auto found = std::ranges::find(entries, key, &Value::Entry::key);
    if (found == entries.end()) {
        entries.push_back({key, value.location(), value});
    } else {
        *found = {key, value.location(), value};
    }
    return Value::map(map.location(), map.name(), std::move(entries));
}

Value with_text(const Value& map, const std::string& key, const std::string& text) {
    return with_entry(map, key, Value::scalar(map.location(), key, text));
}

}  // namespace sbstlab
