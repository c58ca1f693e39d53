package ledger;

public final class RateFee implements Fee {
    private final int perMille;

    public RateFee(int perMille) {
        this.perMille = perMille;
    }

    @Override
    public Money on(Money amount) {
        return new Money(amount.cents * perMille / 1000);
    }
}
