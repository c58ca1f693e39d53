package ledger;

public final class Bank {
    public final Account income = new Account(Money.ZERO);
    private final Fee fee;

    public Bank(Fee fee) {
        this.fee = fee;
    }

    public void transfer(Account payer, Account payee, Money amount) {
        Money charged = fee.on(amount);
        payer.post(amount.plus(charged).negated());
        payee.post(amount);
        income.post(charged);
    }
}
