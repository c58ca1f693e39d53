package ledger;

public interface Fee {
    Fee NONE = amount -> Money.ZERO;

    Money on(Money amount);
}
