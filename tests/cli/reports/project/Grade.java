package school;

public class Grade {
    static char grade(int points) {
        if (points >= 50) {
            return 'P';
        }
        return 'F';
    }

    static int bonus(int points) {
        int extra = points / 10;
        return points + extra;
    }
}
