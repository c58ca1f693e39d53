package school;

import java.io.FileOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.data.SessionInfoStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.LoggerRuntime;
import org.jacoco.core.runtime.RuntimeData;
import org.jacoco.report.xml.XMLFormatter;

/** Measure CLASS_FILE METHOD POINTS REPORT has JaCoCo report on one call. */
public class Measure extends ClassLoader {
    public static void main(String[] words) throws Exception {
        byte[] plain = Files.readAllBytes(Path.of(words[0]));
        var runtime = new LoggerRuntime();
        var data = new RuntimeData();
        data.setSessionId("test");
        runtime.startup(data);
        byte[] probed = new Instrumenter(runtime).instrument(plain, "Grade");
        var method = new Measure().defineClass(null, probed, 0, probed.length)
                .getDeclaredMethod(words[1], int.class);
        method.setAccessible(true);
        method.invoke(null, Integer.parseInt(words[2]));

        var executions = new ExecutionDataStore();
        var sessions = new SessionInfoStore();
        data.collect(executions, sessions, false);
        var coverage = new CoverageBuilder();
        new Analyzer(executions, coverage).analyzeClass(plain, "Grade");
        var report = new XMLFormatter().createVisitor(new FileOutputStream(words[3]));
        report.visitInfo(sessions.getInfos(), executions.getContents());
        report.visitBundle(coverage.getBundle("school"), null);
        report.visitEnd();
    }
}
