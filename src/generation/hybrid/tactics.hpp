#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace sbstlab::generation {

/// Shares executions among tactics by what each has lately found for its executions.
class TacticShares {
public:
    explicit TacticShares(std::size_t count) : accounts_(count) {}

    /// The one that is furthest behind its share.
    std::size_t next() const {
        return std::ranges::min_element(accounts_, {}, &Account::debt) - accounts_.begin();
    }

    void record(std::size_t tactic, std::int64_t executions, double finds) {
        Account& account = accounts_[tactic];
        const auto spent = static_cast<double>(std::max<std::int64_t>(executions, 1));
        const double kept = memory / (memory + spent);
        account.yield = kept * account.yield + (1 - kept) * finds / spent;
        const double best = std::ranges::max(accounts_, {}, &Account::yield).yield;
        account.debt += spent / (least_share + account.yield / (best + 1e-9));
    }

private:
    /// In executions.
    static constexpr double memory = 200;
    /// Beside the best tactic's 1.
    static constexpr double least_share = 0.25;

    struct Account {
        double yield = 0.1;
        double debt = 0;
    };
    std::vector<Account> accounts_;
};

}  // namespace sbstlab::generation
