#include "program/whole/program_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "program/input_text.hpp"

namespace sbstlab {
namespace {

enum : std::size_t { arguments_slot, input_slot, first_file_slot };

void add_part(Digest& digest, const InputPart& part, const void*& last_texts) {
    digest.add(static_cast<int>(part.kind)).add(part.low).add(part.high).add(part.alphabet);
    digest.add(part.separator).add(std::ssize(part.parts));
    if (part.texts && std::exchange(last_texts, part.texts.get()) != part.texts.get()) {
        for (const std::string& text : *part.texts) digest.add(text);
    }
    for (const InputPart& inner : part.parts) add_part(digest, inner, last_texts);
}

bool clashes(const Files& files, const std::string& name) {
    return std::ranges::any_of(files, [&](const auto& other) {
        const auto [shorter, longer] = std::minmax(other.first, name);
        return longer.starts_with(shorter) && longer[shorter.size()] == '/';
    });
}

}  // namespace

ProgramInputs::ProgramInputs(const std::optional<Value>& given,
                             std::span<const ProgramTest> tests) {
    InputGrammar grammar = read_input_grammar(given, tests);
    slots_ = {{"arguments", std::move(grammar.arguments)}, {"stdin", std::move(grammar.input)}};
    for (auto& [name, part] : grammar.files) slots_.push_back({name, std::move(part)});
    for (Slot& slot : slots_) {
        const void* last_texts = nullptr;
        add_part(digest_.add(slot.name), slot.part, last_texts);
        model_.parameters.push_back(slot.part.place(model_.layout));
    }
    misfit_word_ = model_.layout.add_passive_word();
    for (const ProgramTest& test : tests) {
        encode(test);
        digest_.add(write_program_test(
            {.arguments = test.arguments, .input = test.input, .files = test.files}));
    }
}

void ProgramInputs::encode(const ProgramTest& test) {
    genomes_.resize(genomes_.size() + model_.layout.width());
    const std::span genome = std::span(genomes_).last(model_.layout.width());
    Misfit misfit{.other_files = test.files};
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        std::string text = slot == input_slot ? test.input : "";
        if (slot == arguments_slot) {
            for (const std::string& word : test.arguments) text += word + '\0';
        } else if (slot >= first_file_slot) {
            if (const auto file = misfit.other_files.extract(slots_[slot].name))
                text = InputGrammar::file_mark + file.mapped();
        }
        if (slots_[slot].part.parse(text, genome)) continue;
        misfit.stand_ins.push_back({slot, "", std::move(text)});
        slots_[slot].part.render(genome.data(), misfit.stand_ins.back().rendered);
    }
    if (misfit.stand_ins.empty() && misfit.other_files.empty()) {
        ++fitting_;
        return;
    }
    misfits_.push_back(std::move(misfit));
    genome[misfit_word_] = misfits_.size();
}

void ProgramInputs::decode(const Word* genome, ProgramTest& test) const {
    static const Misfit none;
    const Misfit& misfit =
        genome[misfit_word_] - 1 < misfits_.size() ? misfits_[genome[misfit_word_] - 1] : none;
    test.files = misfit.other_files;
    test.arguments.clear();
    std::string text;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot, text.clear()) {
        slots_[slot].part.render(genome, text);
        const auto stand_in = std::ranges::find(misfit.stand_ins, slot, &StandIn::slot);
        if (stand_in != misfit.stand_ins.end() && stand_in->rendered == text)
            text = stand_in->exact;
        if (slot == arguments_slot) {
            for (std::size_t at = 0; at < text.size(); at += test.arguments.back().size() + 1)
                test.arguments.emplace_back(text.c_str() + at);
        } else if (slot == input_slot) {
            test.input = text;
        } else if (!text.empty() && !clashes(test.files, slots_[slot].name)) {
            test.files[slots_[slot].name] = text.substr(1);
        }
    }
}

ProgramTest ProgramInputs::test_of(const Word* genome) const {
    ProgramTest test;
    decode(genome, test);
    return test;
}

std::string ProgramInputs::to_json(const Word* genome) const {
    const ProgramTest test = test_of(genome);
    std::vector<std::string> words;
    std::vector<std::string> files;
    words.reserve(test.arguments.size());
    for (const std::string& word : test.arguments) words.push_back(json_string(word));
    for (const auto& [name, content] : test.files)
        files.push_back(json_string(name) + ": " + json_string(content));
    return fmt::format(R"({{"arguments": [{}], "stdin": {}, "files": {{{}}}}})",
                       fmt::join(words, ", "), json_string(test.input), fmt::join(files, ", "));
}

std::vector<std::vector<std::string>> ProgramInputs::describe() const {
    std::vector<std::vector<std::string>> rows;
    for (const Slot& slot : slots_) {
        std::string grammar = slot.part.describe();
        if (rows.size() >= first_file_slot) grammar.erase(grammar.find(InputGrammar::file_mark), 2);
        rows.push_back({slot.name, grammar.empty() ? "none" : grammar});
    }
    return rows;
}

}  // namespace sbstlab
