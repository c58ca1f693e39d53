#include "program/whole/program_executor.hpp"

#include <algorithm>
#include <cstring>

#include "program/survey.hpp"
#include "program/whole/server.hpp"

namespace sbstlab {
namespace {

class ProgramExecutor : public Executor {
public:
    ProgramExecutor(const std::string& executable, const Description& description,
                    const ProgramInputs& inputs, const Surroundings& surroundings, bool is_detailed)
        : server_(executable, description, surroundings, 0, false),
          shared_(server_.shared()),
          description_(description),
          inputs_(inputs),
          is_detailed_(is_detailed),
          feature_words_(description.feature_words()),
          open_((2 * description.conditions.size() + 63) / 64),
          taken_(open_.size()) {}

    void execute(sbst_batch& batch, const Limits& limits) override {
        watch(batch);
        for (std::size_t first = 0; first < batch.count; first += tests_.size()) {
            requests_.resize(std::min(batch.count - first, tests_.size()));
            for (std::size_t i = 0; i < requests_.size(); ++i) {
                inputs_.decode(batch.genomes + (first + i) * inputs_.model().layout.width(),
                               tests_[i]);
                requests_[i].test = &tests_[i];
            }
            server_.execute(requests_, limits, [&](std::size_t i, const Answer& answer) {
                note_coverage(batch, first + i, answer);
                note_observations(batch, first + i, answer);
                note_finding(batch, first + i, answer.result);
            });
        }
    }

private:
    void watch(const sbst_batch& batch) {
        const std::size_t conditions = description_.conditions.size();
        std::uint8_t any = 0;
        for (std::size_t i = 0; i < conditions; ++i)
            any |= shared_.watched[i] = batch.watched[i] & ~SBST_WATCH_COVERAGE;
        shared_.is_watching = any;
        shared_.is_tracing = batch.trace_capacity > 0 ? 1 : 0;
        for (const std::uint64_t step : guided_) shared_.inverted_misses[step] = 0;
        guided_.clear();
        for (const sbst_guide& guide : std::span(batch.guides, batch.guide_count)) {
            shared_.inverted_misses[guide.step] = ~guide.miss;
            guided_.push_back(guide.step);
        }
        std::copy_n(batch.open, 2 * conditions, shared_.outcomes);
        pack_reached({shared_.outcomes, 2 * conditions}, open_.data());

        sbst_batch& theirs = shared_.batch;
        theirs.trace =
            std::bit_cast<std::int32_t*>(SBST_SHARED_ADDRESS + offsetof(sbst_shared, trace));
        theirs.trace_capacity = std::min<std::uint64_t>(batch.trace_capacity, SBST_TRACE_EVENTS);
        theirs.survey = batch.survey;
        if (batch.survey.records != nullptr)
            theirs.survey.records =
                std::bit_cast<char*>(SBST_SHARED_ADDRESS + offsetof(sbst_shared, survey));
    }

    void note_coverage(sbst_batch& batch, std::size_t index, const Answer& answer) {
        pack_reached(answer.flags[SBST_OUTCOMES], taken_.data());
        for (std::size_t word = 0; word < open_.size(); ++word) {
            for (std::uint64_t news = taken_[word] & open_[word]; news != 0; news &= news - 1)
                cover_slot(batch, 64 * word + std::countr_zero(news), batch.first_number + index);
            open_[word] &= ~taken_[word];
        }
    }

    void note_observations(sbst_batch& batch, std::size_t index, const Answer& answer) const {
        batch.misses[index] = answer.result.miss;
        std::uint64_t* const features = batch.features + index * feature_words_;
        pack_reached(answer.flags[SBST_FUNCTIONS], features);
        if (is_detailed_)
            pack_reached(answer.flags[SBST_KEYWORDS],
                         features + description_.first_keyword_bit() / 64);
        if (batch.survey.records != nullptr)
            copy_survey(batch.survey, answer.survey,
                        batch.survey.records + index * batch.survey.stride);
        const auto events =
            std::min(shared_.batch.trace_size, batch.trace_capacity - batch.trace_size);
        std::copy_n(shared_.trace, events, batch.trace + batch.trace_size);
        batch.trace_size += events;
    }

    /// Its place is the first line of the function.
    void note_finding(sbst_batch& batch, std::size_t index, const sbst_result& result) const {
        if (result.ending == SBST_RETURNED && result.left_its_folder == 0) return;
        batch.findings[index] = {.ending = static_cast<std::uint16_t>(result.ending)};
        if (result.left_its_folder != 0) batch.findings[index].notes = SBST_LEFT_ITS_FOLDER;
        batch.has_findings = 1;
        if (result.function < 0) return;
        const Function& function = description_.functions[result.function];
        const auto file =
            std::ranges::find(description_.files, function.file) - description_.files.begin();
        batch.findings[index].site = file << SBST_LINE_BITS | function.line;
    }

    Server server_;
    sbst_shared& shared_;
    const Description& description_;
    const ProgramInputs& inputs_;
    bool is_detailed_;
    std::size_t feature_words_;
    std::vector<std::uint64_t> guided_;
    /// A bit for each outcome.
    std::vector<std::uint64_t> open_;
    std::vector<std::uint64_t> taken_;
    std::array<ProgramTest, SBST_QUEUE_LENGTH> tests_;
    std::vector<RunRequest> requests_;
};

}  // namespace

std::unique_ptr<Executor> start_program(const std::string& executable,
                                        const Description& description, const ProgramInputs& inputs,
                                        const Surroundings& surroundings, bool is_detailed) {
    return std::make_unique<ProgramExecutor>(executable, description, inputs, surroundings,
                                             is_detailed);
}

}  // namespace sbstlab
