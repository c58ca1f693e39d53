kind: program
summary: The automata of flex (for Qian's PG9, whose excerpt is not published)
like: ../flex
functions: [src/nfa.c, src/dfa.c, src/ecs.c, src/ccl.c]
