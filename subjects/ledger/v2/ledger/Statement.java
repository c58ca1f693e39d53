package ledger;

public final class Statement {
    private Statement() {}

    /** The latest entries, the newest first, each with the balance after it. */
    public static String of(Account account, int most) {
        StringBuilder text = new StringBuilder();
        Money balance = account.balance();
        for (int i = account.entries.size() - 1; i >= 0 && most > 0; --i, --most) {
            Money entry = account.entries.get(i);
            text.append(entry).append(" = ").append(balance).append('\n');
            balance = balance.plus(entry.negated());
        }
        return text.toString();
    }
}
