#include "core/study.hpp"

namespace sbstlab {

void Limits::check() const {
    if (stopping != nullptr && stopping->load(std::memory_order_relaxed)) throw Interrupted{};
    if (deadline && std::chrono::steady_clock::now() > *deadline) {
        throw std::runtime_error("time limit");
    }
}

Random Run::random() const { return Random(Digest().add(subject_name).add(method.name).add(seed)); }

Random Run::shared_random(std::string_view purpose) const {
    return Random(Digest().add(subject_name).add(seed).add(purpose));
}

}  // namespace sbstlab
