kind: program
summary: The script compiler of sed (for Qian's PG8, whose excerpt is not published)
like: ../sed
functions: sed/compile.c
