kind: program
summary: flex 2.6.4, after a seeded change and not an earlier release (Qian's PG11)
url: https://github.com/westes/flex/releases/download/v2.6.4/flex-2.6.4.tar.gz
sha256: e87aae032bf07c26f85ac0ed3250998c37621d95f8bd748b31f15b33c45ee995
# Seeded: the previous version is the same release with three small things taken out.
previous:
  edits:
    - {file: src/misc.c, find: "case 'v':\n\t\treturn '\\v';", replace: ""}
    - {file: src/ccl.c, find: "if (ccltbl[ind + i] == ch)\n\t\t\treturn;", replace: ";"}
    - {file: src/nfa.c, find: "if (first == NIL)\n\t\treturn second;\n\n\telse ", replace: ""}
build:
  - ./configure --disable-dependency-tracking --disable-nls --disable-shared --disable-bootstrap
  - make -j4 -C src flex
executable: src/flex
cflags: -O0 -D_GNU_SOURCE
tests: tests.txt
step_limit: 10_000_000
output_megabytes: 4
inputs:
  arguments:
    # flex would start m4, which a subject may not. This way it writes what m4 would have read.
    - --preproc=0
    - repeat:
        one_of: [-t, -i, -l, -d, -v, -s, -b, -p, -w, -L, -B, -I, -R, -X, -T, "-7", "-8", -+, -Cf,
                 -CF, -Cem, -Ca, -Cr, -C, -Pzz, --tables-file=tables, --header-file=lex.h]
      length: [0, 3]
  stdin:
    - repeat:
        one_of: ["D [0-9]\n", "W [a-z]+\n", "%x S\n", "%s T\n", "%array\n", "%{\nint n;\n%}\n",
                 "%top{\nint m;\n}\n", "/* note */\n",
                 ["%option ", {one_of: [noyywrap, yylineno, case-insensitive, stack, reentrant,
                                        nodefault, reject, yymore, main, bison-bridge]}, "\n"]]
      length: [0, 3]
    - "%%\n"
    - repeat:
        - one_of:
            - tokens: [a, b, if, x, "0", "9", z, A, ., "*", +, "?", "|", (, ), "[", "]", "[^", "-",
                       ^, $, /, '"', "{D}", "{W}", "{2}", "{1,3}", "{2,}", "{-}", "{+}", <S>, <T>,
                       <*>, <<EOF>>, "(?i:", "(?s:", "[:alpha:]", "[:^digit:]", \n, \v, \x41, \101]
              length: [1, 10]
            - string: [1, 12]
        - " "
        - one_of: [;, "|", ECHO;, REJECT;, "yymore();", "BEGIN(S);", "{ return 1; }", "{ /* } */ }"]
        - "\n"
      length: [0, 4]
    - optional: "%%\nint n;\n"
