kind: java
summary: A small double-entry ledger with JUnit 4 and 5 tests, and two faulty versions
classes: v2
tests: tests
previous: v1
faulty: faulty/*
