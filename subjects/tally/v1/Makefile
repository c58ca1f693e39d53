CFLAGS = -O2 -Wall

tally: main.o libtally.a
	$(CC) $(CFLAGS) -o $@ main.o -L. -ltally

libtally.a: fields.o totals.o
	$(AR) rcs $@ $^

main.o fields.o totals.o: tally.h
