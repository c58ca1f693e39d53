#!/bin/bash
# Has the real tools write the reports in this folder again, from the programs in project/.
# Debian's packages: cmake libgtest-dev lcov python3-pytest-cov default-jdk-headless libjacoco-java
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# The reports hold this path, and the tests give it as --root.
work=/tmp/project
mkdir "$work"
trap 'rm -r "$work"' EXIT
cp "$here"/project/* "$work"
cd "$work"
rm -rf "$here"/{gcov,lcov,jacoco,junit,python}
mkdir "$here"/{gcov,lcov,jacoco,junit,python}

cmake -B build >/dev/null
cmake --build build >/dev/null
for name in Grade.Passes Grade.Fails Bonus.IsAFifth; do
    find build -name '*.gcda' -delete
    build/tests --gtest_filter="$name" >/dev/null || true
    lcov --quiet --capture --directory build --rc lcov_branch_coverage=1 \
        --test-name "${name/./_}" --output-file "$here/lcov/$name.info"
    mkdir "$here/gcov/$name"
    (cd "$here/gcov/$name" && gcov --json-format -b "$work"/build/CMakeFiles/tests.dir/*.gcda)
done
build/tests --gtest_output="xml:$here/junit/gtest.xml" >/dev/null || true
ctest --test-dir build --output-junit "$here/junit/ctest.xml" >/dev/null || true

pytest=(/usr/bin/python3 -m pytest -q --tb=no check_grade.py --cov=grade --cov-context=test)
"${pytest[@]}" --junitxml=pytest.xml >/dev/null || true
mv pytest.xml "$here/junit"
mv .coverage "$here/python/lines.coverage"
"${pytest[@]}" --cov-branch >/dev/null || true
mv .coverage "$here/python/arcs.coverage"
sed -i 's/hostname="[^"]*"/hostname="host"/' "$here"/junit/*.xml

export CLASSPATH=classes:/usr/share/java/asm-all.jar
CLASSPATH+=:/usr/share/java/org.jacoco.core.jar:/usr/share/java/org.jacoco.report.jar
javac --release 11 -d classes ./*.java
measure=(java school.Measure classes/school/Grade.class)
"${measure[@]}" grade 70 "$here/jacoco/school.GradeTest#passes.xml"
"${measure[@]}" grade 20 "$here/jacoco/school.GradeTest#fails.xml"
"${measure[@]}" bonus 50 "$here/jacoco/school.BonusTest#isAFifth.xml"
