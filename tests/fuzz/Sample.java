// The source of Sample.class, a seed with much of what a class file can hold: javac Sample.java
@Deprecated(since = "1", forRemoval = true)
class Sample implements Runnable {
    static final long BIG = 1L << 40;
    static final double HALF = 0.5;
    int[][] cells = new int[2][3];

    @SafeVarargs
    static <T> String join(@Deprecated T... items) {
        return items.length + ":" + BIG * HALF;
    }

    int choose(int a) {
        switch (a) {
            case 0, 1, 2 -> a += 1000;
            case 3 -> a = -a;
        }
        switch (a) {
            case 7, 70000 -> a <<= 2;
        }
        return a < 5 ? a : cells[0][a];
    }

    public void run() {
        Runnable inner = () -> choose(1);
        try {
            inner.run();
        } catch (RuntimeException error) {
            join(error, Sample.class);
        }
    }
}
