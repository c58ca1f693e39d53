package ledger;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In JUnit 5. */
class BankTest {
    @ParameterizedTest
    @CsvSource({"1000, 0.10", "149, 0.01", "150, 0.02"})
    void roundsFees(long cents, String fee) {
        assertEquals(fee, new RateFee(10).on(new Money(cents)).toString());
    }

    @Test
    void chargesThePayer() {
        Bank bank = new Bank(new RateFee(10));
        Account payer = new Account(Money.ZERO);
        payer.post(new Money(5000));
        payer.pay(new Account(Money.ZERO), new Money(1000), bank);
        assertEquals("39.90", payer.balance().toString());
        assertEquals("0.10", bank.income.balance().toString());
    }

    @Test
    void listsTheLatestEntries() {
        Account account = new Account(Money.ZERO);
        for (long cents : new long[] {100, 200, -50}) account.post(new Money(cents));
        assertEquals("-0.50 = 2.50\n2.00 = 3.00\n", Statement.of(account, 2));
    }

    @Nested
    class Overdraft {
        private final Account account = new Account(new Money(100));

        @Test
        void canBeUsed() {
            account.pay(new Account(Money.ZERO), new Money(100), new Bank(Fee.NONE));
            assertEquals("-1.00", account.balance().toString());
        }

        @Test
        void cannotBeExceeded() {
            assertThrows(IllegalStateException.class, () -> account.post(new Money(-101)));
        }
    }
}
