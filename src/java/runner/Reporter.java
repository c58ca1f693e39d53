package sbstlab;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Tells what becomes of the tests of one class. A test is a method with all its invocations. */
final class Reporter implements TestExecutionListener {
    private final List<String> wanted;
    private final long stepLimit;
    private final Supplier<String> coverage;
    private TestPlan plan;
    /** JUnit 4 has a node for each set of parameters. */
    private final Map<String, Integer> nodesLeft = new HashMap<>();
    private final Set<String> started = new HashSet<>();
    private TestIdentifier running;
    private Throwable failure;
    private boolean anyPassed;
    private long startTime;

    Reporter(List<String> wanted, long stepLimit, Supplier<String> coverage) {
        this.wanted = wanted;
        this.stepLimit = stepLimit;
        this.coverage = coverage;
        Guard.stepsLeft = stepLimit;
    }

    /** Null for a node that only holds tests. */
    static String nameOf(TestSource source, boolean isTest, String owner, String shownAs) {
        if (source instanceof MethodSource) {
            MethodSource method = (MethodSource) source;
            return Runner.oneLine(method.getClassName() + '#' + method.getMethodName());
        }
        return isTest ? Runner.oneLine(owner + '#' + shownAs) : null;
    }

    static String nameOf(TestIdentifier node) {
        return nameOf(node.getSource().orElse(null), node.isTest(), Runner.testClass,
                node.getDisplayName());
    }

    /** The number of nodes of each test. */
    static void countNodes(TestPlan plan, Set<TestIdentifier> nodes, Map<String, Integer> counts) {
        for (TestIdentifier node : nodes) {
            String name = nameOf(node);
            if (name == null) {
                countNodes(plan, plan.getChildren(node), counts);
            } else {
                counts.merge(name, 1, Integer::sum);
            }
        }
    }

    @Override
    public void testPlanExecutionStarted(TestPlan found) {
        plan = found;
        countNodes(plan, plan.getRoots(), nodesLeft);
        // JUnit 4 computes parameters while it looks for tests, and has none if that fails.
        failure = new Error("JUnit no longer finds it");
        for (String name : wanted) {
            if (!nodesLeft.containsKey(name)) report(name, 0, true);
        }
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        if (running != null || nameOf(node) == null) return;
        // What ran before the first test set up all of them.
        if (started.isEmpty()) {
            initialiseTestClass();
            Runner.say("shared", coverage.get());
        }
        started.add(nameOf(node));
        running = node;
        failure = null;
        anyPassed = false;
        Runner.say("start", nameOf(node));
        startTime = System.nanoTime();
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
        Throwable cause = failed ? result.getThrowable().orElse(new Error("failed")) : null;
        if (running == null) {
            if (failed) failAllBelow(node, cause);
            return;
        }
        if (failure == null) failure = cause;
        anyPassed |= node.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
        if (!node.equals(running)) return;
        running = null;
        String name = nameOf(node);
        report(name, System.nanoTime() - startTime, nodesLeft.merge(name, -1, Integer::sum) <= 0);
        Guard.stepsLeft = stepLimit;
    }

    @Override
    public void testPlanExecutionFinished(TestPlan finished) {
        Runner.say("shared", coverage.get());
        Guard.stepsLeft = Long.MAX_VALUE;
    }

    /** JUnit 4 would do so inside the first test, though its static fields serve all. */
    private static void initialiseTestClass() {
        try {
            Class.forName(Runner.testClass, true, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException | Error failure) {
            // Each test meets it again.
        }
    }

    private void failAllBelow(TestIdentifier node, Throwable cause) {
        Map<String, Integer> below = new HashMap<>();
        countNodes(plan, plan.getChildren(node), below);
        failure = cause;
        for (String name : below.keySet()) report(name, 0, true);
        Guard.stepsLeft = stepLimit;
    }

    private void report(String name, long nanoseconds, boolean last) {
        long stepsLeft = Guard.stepsLeft;
        String outcome = stepsLeft < 0 ? "hung"
                : failure != null ? "failed" : anyPassed ? "passed" : "skipped";
        Runner.say("done", name, outcome, last ? 1 : 0, nanoseconds,
                stepLimit - Math.max(stepsLeft, 0), coverage.get(),
                failure == null ? "" : Runner.describe(failure));
    }
}
