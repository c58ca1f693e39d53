#include "generation/generator.hpp"

#include <map>

#include "generation/study.hpp"

namespace sbstlab::generation {
namespace {

std::map<std::string, Generator>& generators() {
    static std::map<std::string, Generator> all;
    return all;
}

}  // namespace

const Generator& find_generator(const Value& name) {
    return generators().at(find_method(study_name, name).name);
}

Registration add_generator(Generator generator) {
    const About about = generator.about;
    const Generator& kept = generators()[about.name] = std::move(generator);
    const auto run_once = [&kept](const Run& run) {
        const auto& subject = dynamic_cast<const CodeSubject&>(run.subject);
        Search search(subject.current(), run.budget,
                      options_from<StudyOptions>(run.study_settings).stop, run.limits);
        Random random = run.random();
        kept.generate({search, random, &run, &subject}, run.settings);
        // Its cost would pass for the budget, at which the report cuts every method's runs.
        if (search.next_generation()) {
            throw std::logic_error("the method returned before next_generation gave false");
        }
        return make_record(search, subject);
    };
    return Registration(Method{study_name, about.name, about.summary, about.citation, about.source,
                               kept.parameters, run_once});
}

}  // namespace sbstlab::generation
