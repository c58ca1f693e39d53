#include "program/version.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include "program/driver.hpp"
#include "program/executor.hpp"
#include "program/input_text.hpp"
#include "program/survey.hpp"
#include "program/whole/built_program.hpp"
#include "program/whole/program_executor.hpp"

namespace sbstlab {

namespace {

InputModel inputs_of(const Description& description, const Manifest& manifest, bool is_previous) {
    try {
        return read_inputs(description.signature,
                           (is_previous ? *manifest.previous : manifest.current).inputs,
                           is_previous);
    } catch (const InputError& error) {
        if (!is_previous) throw;
        throw InputError({manifest.folder / manifest_name},
                         fmt::format("the inputs do not suit the previous version, which can have "
                                     "its own `previous_inputs`:\n{}",
                                     error.what()));
    }
}

}  // namespace

struct Version::Executors {
    BatchShape shape;
    std::function<std::unique_ptr<Executor>(Variant)> start;
    tbb::enumerable_thread_specific<std::array<std::unique_ptr<Executor>, 2>> by_thread;
};

Built Version::build(const Manifest& manifest, bool is_previous, const Environment& environment) {
    const Manifest::Code& code = is_previous ? *manifest.previous : manifest.current;
    const Builder builder(manifest, code, environment);
    const Description& outline = builder.outline();
    const InputModel inputs = inputs_of(outline, manifest, is_previous);
    const Targets targets(outline, manifest);
    return builder.build(
        {.driver = write_driver(inputs, code.function.text(), outline.frees_memory),
         .driver_source = outline.signature.source,
         .constants = {{"sbst_genome_words", inputs.layout.width()},
                       {"sbst_slot_count", targets.slot_count()},
                       {"sbst_step_limit", manifest.step_limit},
                       {"sbst_heap_size", manifest.heap_megabytes << 20},
                       {"sbst_may_return_memory", may_return_memory(outline.signature)}},
         .path_table = targets.paths().table,
         .path_strides = targets.paths().strides,
         .path_starts = targets.paths().starts});
}

Version::Version(Built built, const Manifest& manifest, bool is_previous,
                 const Environment& environment)
    : built_(std::move(built)),
      inputs_(inputs_of(description(), manifest, is_previous)),
      targets_(description(), manifest),
      heap_bytes_(manifest.heap_megabytes << 20),
      executors_(std::make_unique<Executors>()) {
    BatchShape& shape = executors_->shape;
    shape = {genome_width(), description().conditions.size(), targets_.slot_count(),
             description().feature_words()};
    for (const Path& path : targets_.paths().paths)
        shape.most_guides = std::max(shape.most_guides, 2 * path.cells.size());
    shape.most_guides += 2 * shape.conditions;
    shape.survey_bytes = survey_shape(targets_.fork_count(), Operands::all).stride;
    executors_->start = [this, tools = std::filesystem::absolute(environment.tools),
                         folder = manifest.working_folder,
                         has_scratch = manifest.has_scratch](Variant variant) {
        const std::string& library = built_.libraries.at(static_cast<std::size_t>(variant));
        return description().foreign.empty()
                   ? load_in_process(library)
                   : start_sandbox(library, executors_->shape, tools, folder, has_scratch);
    };
}

Version::Version(BuiltProgram built, std::shared_ptr<const ProgramInputs> inputs,
                 const Surroundings& surroundings, const std::vector<bool>& is_chosen)
    : built_{std::move(built.digest), std::move(built.description), {std::move(built.executable)}},
      inputs_(inputs->model()),
      targets_(description(), is_chosen),
      heap_bytes_(surroundings.heap_megabytes << 20),
      program_inputs_(std::move(inputs)),
      executors_(std::make_unique<Executors>()) {
    executors_->shape = {genome_width(), description().conditions.size(), targets_.slot_count(),
                         description().feature_words()};
    executors_->start = [this, surroundings](Variant variant) {
        return start_program(built_.libraries[0], description(), *program_inputs_, surroundings,
                             variant == Variant::detailed);
    };
}

Version::~Version() = default;

std::string Version::show(const Word* genome) const {
    return program_inputs_ ? program_inputs_->to_json(genome) : to_json(inputs_, genome);
}

void Version::execute(sbst_batch& batch, Variant variant, const Limits& limits) const {
    const auto index = static_cast<std::size_t>(variant);
    std::unique_ptr<Executor>& executor = executors_->by_thread.local()[index];
    if (!executor) executor = executors_->start(variant);
    batch.heap_limit = limits.memory.value_or(heap_bytes_);
    executor->execute(batch, limits);
}

void Version::trace(const Word* genome, const Limits& limits,
                    const std::function<void(std::span<const std::int32_t>)>& read) const {
    // Never written to, most of the buffer takes no memory.
    thread_local const auto events = std::make_unique_for_overwrite<std::int32_t[]>(longest_trace);
    const BatchShape& shape = executors_->shape;
    const std::vector<std::uint8_t> watched(shape.conditions);
    const std::vector<std::uint8_t> open(shape.slots);
    std::vector<std::uint64_t> covered_by(shape.slots);
    std::vector<std::uint64_t> features(shape.feature_words);
    std::uint64_t miss = 0;
    sbst_finding finding{};
    sbst_batch batch{.genomes = genome,
                     .count = 1,
                     .first_number = 1,
                     .watched = watched.data(),
                     .open = open.data(),
                     .covered_by = covered_by.data(),
                     .misses = &miss,
                     .features = features.data(),
                     .findings = &finding,
                     .trace = events.get(),
                     .trace_capacity = longest_trace};
    execute(batch, Variant::detailed, limits);
    read({events.get(), batch.trace_size});
}

std::string Version::place(std::uint32_t site) const {
    const std::size_t file = site >> SBST_LINE_BITS;
    if (site == 0 || file >= description().files.size()) return "";
    return fmt::format("{}:{}", description().files[file], site & ((1U << SBST_LINE_BITS) - 1));
}

}  // namespace sbstlab
