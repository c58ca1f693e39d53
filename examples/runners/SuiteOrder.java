import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;

/**
 * Makes JUnit Jupiter 5.8 or later follow the file that the system property suite.order names.
 * JUnit keeps the tests of a class together, so a class runs where its first test stands. What the
 * file lacks is new, and runs first.
 */
public final class SuiteOrder implements ClassOrderer, MethodOrderer {
    private final Map<String, Integer> ranks = new HashMap<>();

    public SuiteOrder() throws IOException {
        int rank = 0;
        for (String test : Files.readAllLines(Paths.get(System.getProperty("suite.order")))) {
            ranks.put(test, rank);
            for (int end = 0; end < test.length(); ++end) {
                if ("$#".indexOf(test.charAt(end)) >= 0) ranks.putIfAbsent(test.substring(0, end), rank);
            }
            ++rank;
        }
    }

    @Override
    public void orderClasses(ClassOrdererContext context) {
        context.getClassDescriptors().sort(
                Comparator.comparing(one -> ranks.getOrDefault(one.getTestClass().getName(), -1)));
    }

    @Override
    public void orderMethods(MethodOrdererContext context) {
        String owner = context.getTestClass().getName() + '#';
        context.getMethodDescriptors().sort(
                Comparator.comparing(one -> ranks.getOrDefault(owner + one.getMethod().getName(), -1)));
    }
}
