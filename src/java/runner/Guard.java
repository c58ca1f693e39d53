package sbstlab;

/** What instrumented code calls. Counting steps ends an endless loop whatever the machine's load. */
public final class Guard {
    static long stepsLeft = Long.MAX_VALUE;
    /** By feature id. JaCoCo misses a method that an exception leaves before its first probe. */
    static boolean[] entered = new boolean[0];

    private Guard() {}

    public static void enter(int method) {
        entered[method] = true;
        step();
    }

    public static void step() {
        if (--stepsLeft < 0) throw new Error("too many steps");
    }

    public static void startInitialiser(int id) {
        Coverage.startInitialiser(id);
    }

    public static void endInitialiser(int id) {
        Coverage.endInitialiser(id);
    }

    public static boolean[] probes(long id, String name, int count) {
        return Coverage.probes(id, name, count);
    }
}
