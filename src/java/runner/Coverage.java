package sbstlab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;

/** Turns JaCoCo's probes into words: a method's feature id, or CLASS:LINE. */
final class Coverage {
    private static final int MOST_REMEMBERED = 50_000;
    private static final ExecutionDataStore STORE = new ExecutionDataStore();
    /** Tests often hit the same probes of a class, and JaCoCo reads the class for each analysis. */
    private static final Map<List<Object>, String> REMEMBERED = new HashMap<>();
    private static final Set<ProjectClass> UNPROBED = new HashSet<>();
    private static final Set<ProjectClass> LOADED_UNPROBED = new HashSet<>();
    /** What has run since the last take, and in each static initialiser that has not ended. */
    private static final StringBuilder UNTAKEN = new StringBuilder();
    private static final Map<Integer, StringBuilder> INITIALISING = new HashMap<>();
    private static Map<String, ProjectClass> classes;

    private Coverage() {}

    static synchronized boolean[] probes(long id, String name, int count) {
        return STORE.get(id, name, count).getProbes();
    }

    static synchronized void cannotProbe(ProjectClass large) {
        UNPROBED.add(large);
    }

    static synchronized void loaded(ProjectClass own) {
        if (UNPROBED.contains(own)) LOADED_UNPROBED.add(own);
    }

    static synchronized void startAfresh(Map<String, ProjectClass> loadable) {
        classes = loadable;
        UNTAKEN.setLength(0);
        INITIALISING.clear();
        LOADED_UNPROBED.clear();
        for (ExecutionData data : STORE.getContents()) data.reset();
        Arrays.fill(Guard.entered, false);
    }

    static synchronized void startInitialiser(int id) {
        collect();
        INITIALISING.put(id, new StringBuilder());
    }

    static synchronized void endInitialiser(int id) {
        collect();
        StringBuilder words = INITIALISING.remove(id);
        if (words != null) Runner.say("initialised", id, words);
    }

    /** What ran since the last call. */
    static synchronized String take() {
        collect();
        // An exception has left these.
        INITIALISING.forEach((id, words) -> Runner.say("initialised", id, words));
        INITIALISING.clear();
        String words = UNTAKEN.toString();
        UNTAKEN.setLength(0);
        return words;
    }

    private static void collect() {
        StringBuilder words = new StringBuilder();
        for (ExecutionData data : STORE.getContents()) {
            if (!data.hasHits()) continue;
            boolean[] probes = data.getProbes();
            BitSet hits = new BitSet(probes.length);
            for (int i = 0; i < probes.length; ++i) hits.set(i, probes[i]);
            List<Object> key = Arrays.asList(data.getId(), hits);
            if (REMEMBERED.size() > MOST_REMEMBERED) REMEMBERED.clear();
            words.append(REMEMBERED.computeIfAbsent(key, k -> analyze(classes.get(data.getName()))));
            data.reset();
        }
        for (ProjectClass own : LOADED_UNPROBED) {
            for (int method : own.methods.values()) Guard.entered[method] = true;
        }
        for (int method = 0; method < Guard.entered.length; ++method) {
            if (Guard.entered[method]) words.append(method).append(' ');
            Guard.entered[method] = false;
        }
        UNTAKEN.append(words);
        for (StringBuilder open : INITIALISING.values()) open.append(words);
    }

    private static String analyze(ProjectClass own) {
        StringBuilder words = new StringBuilder();
        try {
            new Analyzer(STORE, result -> describe(result, own, words)).analyzeClass(own.bytes, "");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return words.toString();
    }

    private static void describe(IClassCoverage result, ProjectClass own, StringBuilder words) {
        for (IMethodCoverage method : result.getMethods()) {
            if (method.getMethodCounter().getCoveredCount() == 0) continue;
            words.append(own.methods.get(method.getName() + method.getDesc())).append(' ');
        }
        for (int line = result.getFirstLine(); line <= result.getLastLine(); ++line) {
            if (result.getLine(line).getInstructionCounter().getCoveredCount() == 0) continue;
            words.append(own.id).append(':').append(line).append(' ');
        }
    }
}
