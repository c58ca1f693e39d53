#include "program/scalar.hpp"

#include <gtest/gtest.h>

#include <cfloat>

namespace sbstlab {
namespace {

void expect_exact(const CType& type, const Domain& domain, const std::vector<Number>& values) {
    GenomeLayout layout;
    layout.add_gene(5);
    const Scalar scalar(type, domain, layout);
    std::vector<Word> genome(layout.width());
    for (const Number value : values) {
        scalar.set(genome.data(), value);
        EXPECT_EQ(scalar.get(genome.data()), value);
    }
    // Crossover and mutation can make any bit pattern.
    Random random(3);
    for (int trial = 0; trial < 1000; ++trial) {
        for (const PackedGene& gene : layout.genes()) genome[gene.word] = random.next();
        const Number value = scalar.get(genome.data());
        EXPECT_EQ(domain.nearest(value), value);
    }
}

TEST(Scalar, HoldsEveryValueExactlyAndNeverLeavesItsDomain) {
    const CType wide{CType::Kind::integer, "long", 64, true};
    const CType natural{CType::Kind::integer, "unsigned long", 64};
    const CType real{CType::Kind::real, "double", 64};
    const CType narrow{CType::Kind::real, "float", 32};
    expect_exact(wide, Domain::of(wide), {INT64_MIN, -1, INT64_MAX});
    expect_exact(natural, Domain::of(natural), {0, UINT64_MAX});
    expect_exact(wide, {-3, 5}, {-3, 0, 5});
    expect_exact(wide, {.listed = {7, -2, 40}}, {7, -2, 40});
    expect_exact(real, Domain::of(real), {-DBL_MAX, -0.1, 0, DBL_TRUE_MIN, DBL_MAX});
    expect_exact(narrow, Domain::of(narrow), {-FLT_MAX, 0.1F, FLT_MAX});
    expect_exact(real, {-100, 0.3}, {-100, -1e-300, 0, 0.001, 0.3});
    expect_exact(narrow, {0.1F, 1e6}, {0.1F, 0.7F, 1e6});
}

}  // namespace
}  // namespace sbstlab
