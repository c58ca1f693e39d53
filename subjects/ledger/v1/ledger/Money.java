package ledger;

/** An amount in cents. */
public final class Money {
    public static final Money ZERO = new Money(0);

    final long cents;

    public Money(long cents) {
        this.cents = cents;
    }

    public Money plus(Money other) {
        return new Money(cents + other.cents);
    }

    public Money negated() {
        return new Money(-cents);
    }

    public boolean isBelow(Money other) {
        return cents < other.cents;
    }

    @Override
    public String toString() {
        long size = Math.abs(cents);
        return (cents < 0 ? "-" : "") + size / 100 + (size % 100 < 10 ? ".0" : ".") + size % 100;
    }
}
