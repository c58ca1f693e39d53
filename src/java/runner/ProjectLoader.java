package sbstlab;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.security.cert.Certificate;
import java.util.Map;
import java.util.regex.Pattern;

/** One version of the project with its tests and libraries, and static state of its own. */
final class ProjectLoader extends URLClassLoader {
    /** The runner and the tests must mean the same classes by these names. */
    private static final Pattern SHARED = Pattern.compile(
            "(sbstlab|junit|org\\.(junit|hamcrest|opentest4j|apiguardian))\\..*");
    private static final ClassLoader PLATFORM = ProjectLoader.class.getClassLoader().getParent();

    private final Map<String, ProjectClass> classes;
    private final boolean coverage;

    ProjectLoader(URL[] path, Map<String, ProjectClass> classes, boolean coverage) {
        super(path, PLATFORM);
        this.classes = classes;
        this.coverage = coverage;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ProjectClass own = classes.get(name.replace('.', '/'));
        if (own != null) return define(name, own);
        if (SHARED.matcher(name).matches()) {
            try {
                return ClassLoader.getSystemClassLoader().loadClass(name);
            } catch (ClassNotFoundException onlyInTheProject) {
                return super.findClass(name);
            }
        }
        return super.findClass(name);
    }

    private Class<?> define(String name, ProjectClass own) throws ClassNotFoundException {
        try {
            byte[] bytes = own.instrumented(coverage);
            Coverage.loaded(own);
            CodeSource source = new CodeSource(getURLs()[0], (Certificate[]) null);
            return defineClass(name, bytes, 0, bytes.length, source);
        } catch (IOException failure) {
            throw new ClassNotFoundException(name, failure);
        }
    }
}
