package sbstlab;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;

/** Under Maven or Gradle the system class loader has the project's resources, and tests ask it. */
public final class SystemLoader extends URLClassLoader {
    static volatile URLClassLoader project;

    public SystemLoader(ClassLoader parent) {
        super(new URL[0], parent);
    }

    @Override
    public URL findResource(String name) {
        return project == null ? null : project.findResource(name);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return project == null ? super.findResources(name) : project.findResources(name);
    }

    /** The JVM calls this to add an agent, such as Mockito's. */
    void appendToClassPathForInstrumentation(String jar) throws IOException {
        addURL(new File(jar).toURI().toURL());
    }
}
