package sbstlab;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Serves sbstlab over the socket that is its standard input. Each request is a line of cells, and
 * its answers end with the line "end".
 *
 * <pre>
 * version BUNDLE PATH...              the classes under test, and the class path
 * load COVERAGE [CLASS OFFSET BYTE]   starts afresh, perhaps with one byte changed
 * list CLASS                          answers "test NAME" for each test
 * run CLASS STEP_LIMIT NAME...        answers as Reporter does, and "initialised CLASS COVERAGE"
 * </pre>
 */
public final class Runner {
    private static final OutputStream ANSWERS = new FileOutputStream(FileDescriptor.in);
    private static final int LONGEST_MESSAGE = 300;
    /** The class that was last asked for. */
    static String testClass;

    private final Launcher launcher = LauncherFactory.create();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Map<String, ProjectClass> classes = new HashMap<>();
    private URL[] path;
    private ProjectLoader loader;
    private boolean coverage;

    public static void main(String[] arguments) throws InterruptedException {
        BlockingQueue<String> requests = new LinkedBlockingQueue<>();
        new Thread(() -> listen(requests)).start();
        Runner runner = new Runner();
        while (true) {
            List<String> cells = Arrays.asList(requests.take().split("\t"));
            try {
                runner.serve(cells.get(0), cells.subList(1, cells.size()));
            } catch (Throwable failure) {
                say("error", describe(failure));
            }
            Guard.stepsLeft = Long.MAX_VALUE;
            Thread.interrupted();
            say("end");
        }
    }

    /** Ends this process with sbstlab, whatever the tests are doing. */
    private static void listen(BlockingQueue<String> requests) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(
                new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8))) {
            for (String line; (line = lines.readLine()) != null;) requests.add(line);
        } catch (IOException gone) {
            // The same as the end of the input.
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    static synchronized void say(Object... cells) {
        StringBuilder line = new StringBuilder();
        for (Object cell : cells) line.append(cell).append('\t');
        line.setCharAt(line.length() - 1, '\n');
        try {
            ANSWERS.write(line.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException gone) {
            Runtime.getRuntime().halt(0);
        }
    }

    static String oneLine(String text) {
        return text.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
    }

    static String describe(Throwable failure) {
        Throwable cause = failure;
        try {
            for (int i = 0; i < 10 && cause.getCause() != null; ++i) cause = cause.getCause();
            String text = cause.toString();
            return oneLine(text.substring(0, Math.min(text.length(), LONGEST_MESSAGE)));
        } catch (Throwable inTheProjectsOwnException) {
            return cause.getClass().getName();
        }
    }

    private void serve(String request, List<String> cells) throws Exception {
        switch (request) {
            case "version": readVersion(cells); break;
            case "load": load(cells); break;
            case "list": list(cells.get(0)); break;
            default: run(cells.get(0), Long.parseLong(cells.get(1)), cells.subList(2, cells.size()));
        }
    }

    private void readVersion(List<String> cells) throws IOException {
        classes.clear();
        try (DataInputStream bundle =
                new DataInputStream(new BufferedInputStream(new FileInputStream(cells.get(0))))) {
            int features = bundle.readInt();
            if (features > Guard.entered.length) Guard.entered = new boolean[features];
            for (int id = 0, count = bundle.readInt(); id < count; ++id) {
                String name = bundle.readUTF();
                byte[] bytes = new byte[bundle.readInt()];
                bundle.readFully(bytes);
                ProjectClass own = new ProjectClass(id, bytes);
                for (int left = bundle.readInt(); left > 0; --left) {
                    own.methods.put(bundle.readUTF() + bundle.readUTF(), bundle.readInt());
                }
                classes.put(name, own);
            }
        }
        path = new URL[cells.size() - 1];
        for (int i = 0; i < path.length; ++i) path[i] = new File(cells.get(i + 1)).toURI().toURL();
    }

    private void load(List<String> cells) throws IOException {
        if (loader != null) loader.close();
        coverage = cells.get(0).equals("1");
        Map<String, ProjectClass> own = classes;
        if (cells.size() > 1) {
            own = new HashMap<>(classes);
            own.put(cells.get(1), classes.get(cells.get(1)).patched(
                    Integer.parseInt(cells.get(2)), Integer.parseInt(cells.get(3))));
        }
        loader = new ProjectLoader(path, own, coverage);
        SystemLoader.project = loader;
        restoreSurroundings();
        Coverage.startAfresh(classes);
    }

    /** A test that fails may not put back what it changed. */
    private void restoreSurroundings() {
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new PrintStream(new Discarded()));
        System.setErr(new PrintStream(new Discarded()));
    }

    private String takeCoverage() {
        return coverage ? Coverage.take() : "";
    }

    private LauncherDiscoveryRequestBuilder request(String name) throws ClassNotFoundException {
        testClass = name;
        Thread.currentThread().setContextClassLoader(loader);
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(Class.forName(name, false, loader)))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    }

    private void list(String name) throws ClassNotFoundException {
        TestPlan plan = launcher.discover(request(name).build());
        Map<String, Integer> tests = new LinkedHashMap<>();
        Reporter.countNodes(plan, plan.getRoots(), tests);
        for (String test : tests.keySet()) say("test", test);
    }

    private void run(String name, long stepLimit, List<String> tests) throws Exception {
        Set<String> wanted = new HashSet<>(tests);
        PostDiscoveryFilter filter = node -> FilterResult.includedIf(wanted.contains(Reporter.nameOf(
                node.getSource().orElse(null), node.isTest(), name, node.getDisplayName())));
        Reporter reporter = new Reporter(tests, stepLimit, this::takeCoverage);
        launcher.execute(request(name).filters(filter).build(), reporter);
    }

    private static final class Discarded extends OutputStream {
        @Override
        public void write(int ignored) {}

        @Override
        public void write(byte[] ignored, int from, int count) {}
    }
}
