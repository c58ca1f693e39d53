package ledger;

import java.util.ArrayList;
import java.util.List;

public final class Account {
    final List<Money> entries = new ArrayList<>();
    private final Money overdraft;

    public Account(Money overdraft) {
        this.overdraft = overdraft;
    }

    public Money balance() {
        return entries.stream().reduce(Money.ZERO, Money::plus);
    }

    public void post(Money amount) {
        if (balance().plus(amount).isBelow(overdraft.negated())) {
            throw new IllegalStateException("overdrawn");
        }
        entries.add(amount);
    }

    public void pay(Account payee, Money amount, Bank bank) {
        bank.transfer(this, payee, amount);
    }
}
