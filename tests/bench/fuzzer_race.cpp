// For bench_hybrid.py. Fuzzers and methods are judged alike, by a Search over a subject's branches.
//
//   fuzzer_race harness SUBJECT                      C through which a fuzzer calls the subject
//   fuzzer_race fuzzer SUBJECT BUDGET STOP WORD...   runs that command, and stops it
//   fuzzer_race method SUBJECT BUDGET METHOD SEED...
//
// A race prints a line: executions, CPU seconds, then the execution that covered each branch.
#include <fcntl.h>
#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfloat>
#include <csignal>
#include <ctime>
#include <fstream>

#include "core/process.hpp"
#include "generation/function_subject.hpp"
#include "generation/generator.hpp"
#include "program/driver.hpp"
#include "spec/document.hpp"

namespace {

using namespace sbstlab;
using namespace sbstlab::generation;

/// Parameters of a fixed size come first, so that their bytes never move. A string ends at a zero,
/// the last array takes all that is left, and any other has its length before it.
class DecoderWriter {
public:
    explicit DecoderWriter(const InputModel& model) : width_(model.layout.width()) {
        std::vector<const Input*> varying;
        for (const Input& input : model.parameters) {
            if (!input.parts.empty() && input.number.gene().last > 0) {
                varying.push_back(&input);
            } else {
                add(input, false);
            }
        }
        for (const Input* input : varying) add(*input, input == varying.back());
    }

    const std::string& code() const { return code_; }
    std::size_t longest() const { return bytes_; }

private:
    void set(const PackedGene& gene, const std::string& value) {
        code_ += fmt::format("harness_genome[{}] |= ({}) << {};\n", gene.word, value, gene.shift);
    }

    static Word bits_of(Number value) { return static_cast<Word>(static_cast<__int128>(value)); }

    std::string gene_from_bytes(const Scalar& number, std::size_t size) const {
        const Domain& domain = number.domain();
        const Word last = number.gene().last;
        if (!domain.listed.empty()) {
            std::string values;
            for (const Number value : domain.listed) values += fmt::format("{}ul,", bits_of(value));
            return fmt::format("harness_listed({}, (uint64_t[]){{{}}}, {})", size, values, last);
        }
        if (!number.is_real())
            return fmt::format("harness_integer({}, {}ul, {}ul)", size, bits_of(domain.low), last);
        if (domain.high >= FLT_MAX) return fmt::format("harness_any_real({}, {}ul)", size, last);
        std::vector<Word> genome(width_);
        const auto lowest = static_cast<double>(number.get(genome.data()));
        number.gene().set(genome.data(), 1);
        return fmt::format("harness_bounded_real({}, {:a}, {:a}, {}ul)", size, lowest,
                           static_cast<double>(number.get(genome.data())) - lowest, last);
    }

    void add(const Input& input, bool is_last) {
        if (input.kind == Input::Kind::scalar && input.number.gene().last > 0) {
            const std::size_t size = std::bit_ceil((input.type->bits + 7U) / 8);
            set(input.number.gene(), gene_from_bytes(input.number, size));
            bytes_ += size;
        } else if (!input.parts.empty() && input.number.gene().last > 0) {
            add_varying(input, is_last);
        } else {
            for (const Input& part : input.parts) add(part, false);
        }
    }

    void add_varying(const Input& input, bool is_last) {
        const std::string before = std::exchange(code_, "");
        const std::size_t start = bytes_;
        for (std::size_t i = 0; i < input.parts.size(); ++i) {
            code_ += fmt::format("if (length <= {}) break;\n", i);
            add(input.parts[i], false);
        }
        const std::string elements = std::exchange(code_, before);
        const auto shortest = static_cast<Word>(input.number.domain().low);
        std::string length = fmt::format("{} + harness_wrap(harness_take(1), {})", shortest,
                                         input.number.gene().last);
        if (is_last)
            length = fmt::format("harness_left / {}", (bytes_ - start) / input.parts.size());
        if (input.is_text) length = "harness_text_length()";
        code_ += fmt::format("do {{\nconst uint64_t length = harness_bounded({}, {}, {});\n",
                             length, shortest, input.parts.size());
        set(input.number.gene(), fmt::format("length - {}", shortest));
        code_ += elements + "} while (0);\n" + (input.is_text ? "harness_take(1);\n" : "");
        bytes_ += is_last ? 0 : 1;
    }

    std::size_t width_;
    std::size_t bytes_ = 0;
    std::string code_;
};

/// It includes the source for its types, and calls the copy that was compiled for the fuzzer.
void print_harness(const FunctionSubject& subject) {
    const InputModel& inputs = subject.current().version.inputs();
    const Manifest& manifest = subject.manifest();
    const DecoderWriter decoder(inputs);
    fmt::print(
        "// {0} {1}\n#define {2} harness_unused\n#include \"{1}\"\n#undef {2}\n"
        "extern __typeof__(harness_unused) {2};\n#define HARNESS_WORDS {3}\n"
        "#include \"fuzzer_harness.h\"\nstatic void harness_decode(void) {{\n{4}}}\n{5}",
        decoder.longest(), manifest.file(manifest.current.sources.one_or_many()[0]).string(),
        manifest.current.function.text(), inputs.layout.width(), decoder.code(),
        write_driver(inputs, manifest.current.function.text(), false));
}

void print_race(const Search& search, std::uint64_t executions, double seconds) {
    fmt::print("{} {}", executions, seconds);
    for (const ArchivedTest& test : search.tests()) {
        for (std::size_t i = 0; i < test.targets.size(); ++i) fmt::print(" {}", test.evaluation);
    }
    fmt::print("\n");
}

/// Returns the CPU seconds of all its processes.
double end_fuzzer(pid_t fuzzer) {
    // If AFL++ is killed outright, 77 MB of shared memory stay taken until the machine restarts.
    kill(fuzzer, SIGINT);
    waitpid(fuzzer, nullptr, 0);
    // AFL++ leaves processes in sessions of their own. As orphans they become our children.
    const std::string children = fmt::format("/proc/self/task/{}/children", getpid());
    for (pid_t child = 0; std::ifstream(children) >> child;) {
        kill(child, SIGKILL);
        waitpid(child, nullptr, 0);
    }
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

void race_fuzzer(const Problem& problem, std::int64_t budget, Stop stop,
                 std::vector<std::string> command) {
    const std::size_t width = problem.version.genome_width();
    const std::size_t size = (2 + budget * width) * sizeof(Word);
    const Descriptor file(open("executions", O_RDWR | O_CREAT | O_TRUNC, 0600), "executions");
    if (posix_fallocate(file.number(), 0, static_cast<off_t>(size)) != 0)
        throw std::runtime_error("no room for the executions");
    auto* const log = static_cast<Word*>(
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file.number(), 0));
    log[1] = budget;

    const Limits limits;
    Search search(problem, {.evaluations = budget}, stop, limits);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t fuzzer = start_process({.words = std::move(command), .descriptors = {-1, -1, -1}});
    while (!search.is_over()) {
        usleep(2000);
        siginfo_t ending{};
        waitid(P_PID, fuzzer, &ending, WEXITED | WNOHANG | WNOWAIT);
        const Word logged = std::min<Word>(std::atomic_ref(log[0]).load(), budget);
        const Word read = search.evaluations();
        if (logged > read) search.execute({log + 2 + read * width, (logged - read) * width});
        if (ending.si_pid != 0) break;
    }
    const double seconds = end_fuzzer(fuzzer);
    if (!search.is_over()) throw std::runtime_error("the fuzzer ended early");
    print_race(search, log[0], seconds);
}

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

/// `method` is YAML, as in a spec. A seed may have its own budget after a colon.
void race_method(const Version& version, std::int64_t budget, const Value& method,
                 std::span<const std::string> seeds) {
    const Generator& generator = find_generator(method.is_map() ? *method.find("method") : method);
    const Settings settings = method.is_map()
                                  ? read_settings(generator.parameters, method, {"method"})
                                  : default_settings(generator.parameters);
    const std::vector<bool> unknown;
    const Limits limits;
    for (const std::string& seed : seeds) {
        const std::size_t colon = seed.find(':');
        const auto own = colon == std::string::npos ? budget : std::stol(seed.substr(colon + 1));
        const double start = thread_seconds();
        Search search({version, unknown}, {.evaluations = own}, Stop::all, limits);
        Random random(std::stol(seed));
        generator.generate({search, random}, settings);
        print_race(search, search.evaluations(), thread_seconds() - start);
    }
}

}  // namespace

int main(int count, char** arguments) try {
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    const std::vector<std::string> words(arguments + 1, arguments + count);
    const auto build = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    const Environment environment{.tools = build / "bin",
                                  .cache = std::getenv("SBSTLAB_CACHE"),
                                  .read_document = read_document};
    Manifest manifest = read_manifest(words.at(1), environment);
    manifest.target_kind = Manifest::TargetKind::branches;
    manifest.previous.reset();
    manifest.previous_tests.reset();
    const FunctionSubject subject(manifest, environment);
    if (words[0] == "harness") {
        print_harness(subject);
    } else if (words[0] == "fuzzer") {
        race_fuzzer(subject.current(), std::stol(words.at(2)),
                    words.at(3) == "budget" ? Stop::budget : Stop::feasible,
                    {words.begin() + 4, words.end()});
    } else {
        race_method(subject.current().version, std::stol(words.at(2)),
                    parse_document(words.at(3), "method"), std::span(words).subspan(4));
    }
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
