package com.example.probe;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Runs the probe, and then a second copy of it and the library in a class loader of their own, which it discards. */
public final class PluginHost {
    private PluginHost() {}

    /** Takes the probe's argument, its JAR and the library's. */
    public static void main(String[] args) throws Exception {
        Probe.main(args);
        Reference<ClassLoader> plugin = runAsPlugin(args);
        for (int i = 0; i < 100 && !plugin.refersTo(null); i++) {
            System.gc();
            Thread.sleep(50);
        }
        System.out.println(plugin.refersTo(null) ? "collected" : "leaked");
        Probe.main(args);
    }

    private static Reference<ClassLoader> runAsPlugin(String[] args) throws Exception {
        URL[] jars = {Path.of(args[1]).toUri().toURL(), Path.of(args[2]).toUri().toURL()};
        try (var loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            loader.loadClass(Probe.class.getName())
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) args);
            return new WeakReference<>(loader);
        }
    }
}
