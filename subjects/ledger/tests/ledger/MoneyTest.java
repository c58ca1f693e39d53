package ledger;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

/** In JUnit 4. */
public class MoneyTest {
    @Test
    public void adds() {
        assertEquals("3.05", new Money(100).plus(new Money(205)).toString());
    }

    @Test
    public void negates() {
        assertEquals("-0.10", new Money(10).negated().toString());
    }

    @Test
    public void compares() {
        assertTrue(Money.ZERO.isBelow(new Money(1)));
        assertFalse(Money.ZERO.isBelow(Money.ZERO));
    }
}
