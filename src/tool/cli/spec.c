/* The text and the options of each command. Every line of help must fit 80 columns. */
#include "tool/cli/spec.h"

#define PATHS                                                                                      \
    "A PATH is a file, which may be compressed with gzip, zstd, xz or bzip2, or a\n"               \
    "directory of tests or batches."
#define PATHS_OR_STDIN PATHS " With no PATH, or -, it reads standard input.\n"
#define USUAL_EXITS "0 all is well, 1 bad data, 2 usage, 3 the system failed."

// clang-format off
const Command commands[COMMAND_COUNT] = {
    [SOLVE] = {"solve", "print the best sum of each grid (the default)",
        "tetro solve [OPTION...] [PATH...]\n\n"
        "Prints the largest sum that one tetromino covers, for each grid of a text or\n"
        ".npy file. In text, a grid is a line \"ROWS COLS\" and then its rows:\n\n"
        "  $ printf '2 3\\n1 2 3\\n4 5 6\\n' | tetro solve\n"
        "  18\n\n" PATHS_OR_STDIN,
        USUAL_EXITS},
    [SHOW] = {"show", "draw each grid with its winning piece",
        "tetro show [OPTION...] [PATH...]\n\n"
        "Draws each grid with its winning piece marked. A large grid is cropped.\n"
        "Colour is used on a terminal, unless NO_COLOR is set.\n\n" PATHS_OR_STDIN,
        USUAL_EXITS},
    [VERIFY] = {"verify", "check the answer files of tests, or write them",
        "tetro verify [OPTION...] PATH...\n\n"
        "Solves each input, and compares the sums with its answer file: NAME.ans,\n"
        "NAME.out, NAME.sol, or a partner, as input1.txt has output1.txt. If there is\n"
        "none, it uses answers recorded in the input. A missing answer is a failure.\n\n" PATHS "\n",
        USUAL_EXITS},
    [VALIDATE] = {"validate", "check a judge's tests byte for byte",
        "tetro validate [OPTION...] [PATH...]\n\n"
        "Checks that each file is one grid within the limits, with single spaces, a\n"
        "final newline and nothing else.\n\n" PATHS_OR_STDIN,
        USUAL_EXITS "\nFor a valid and an invalid test, testlib has 0 and 3, and kattis 42 and 43."},
    [CHECK] = {"check", "judge a contestant's output, for testlib, Kattis or CMS",
        "tetro check --protocol testlib INPUT OUTPUT ANSWER [REPORT [-appes]]\n"
        "       tetro check --protocol kattis INPUT ANSWER FEEDBACK_DIR [FLAG...] <OUTPUT\n"
        "       tetro check --protocol cms INPUT ANSWER OUTPUT\n\n"
        "Judges a contestant's OUTPUT. It solves INPUT itself, so a wrong ANSWER is the\n"
        "jury's fault. Options go before the paths.\n",
        "for testlib, 0 accepted, 1 wrong, 2 wrong format. For kattis, 42 accepted,\n"
        "43 wrong. For cms, 0 with the score on standard output. 3 is the jury's fault."},
    [GEN] = {"gen", "write seeded grids, or a judge's whole test set",
        "tetro gen --rows R --cols C [OPTION...]\n"
        "       tetro gen --suite DIR [--seed S] [--sides A..B] [--cells A..B]\n\n"
        "Writes grids. The same arguments give the same bytes, everywhere and always.\n",
        USUAL_EXITS},
    [STRESS] = {"stress", "find a small grid that a solution gets wrong, and say why",
        "tetro stress [OPTION...] -- COMMAND [ARG...]\n\n"
        "Runs a solution again and again, with one grid on its standard input, until it\n"
        "fails. Then it shrinks that grid, and says what the runs showed. COMMAND is run\n"
        "with no shell and no sandbox, so it can do whatever you can.\n",
        "0 no failure was found, 1 one was, 2 usage, 3 COMMAND could not be\n"
        "started or the system failed."},
    [PACKAGE] = {"package", "write a whole problem for a Kattis-format judge or DMOJ",
        "tetro package --judge kattis|dmoj [OPTION...] DIR\n\n"
        "Writes a problem that is ready for the judge: statement, samples and tests, and\n"
        "for Kattis also solutions and a validator. DIR must be new or empty.\n",
        "0 all is well, 2 usage, 3 the system failed."},
    [BENCH] = {"bench", "measure this machine, and compare it with others",
        "tetro bench [OPTION...] [PATH...]\n\n"
        "Measures how fast this machine solves grids, and checks every result. With a\n"
        "PATH, it times your own files instead. To compare two machines:\n\n"
        "  tetro bench --label laptop -o laptop.jsonl           # on one\n"
        "  tetro bench --label server --compare laptop.jsonl    # on the other\n",
        USUAL_EXITS},
    [WORKER] = {"worker", "answer requests on standard input, for a judge in any language",
        "tetro worker [OPTION...]\n\n"
        "Reads requests until its input ends, and answers each with one line of JSON.\n"
        "A request is one of these lines, and then parts of those sizes in bytes:\n\n"
        "  solve N        a batch\n"
        "  validate N     a judge's test\n"
        "  check N M [K]  an input, a contestant's output and perhaps the jury's answer\n"
        "  compare M K    a contestant's output and the jury's answer; nothing is solved\n\n"
        "A verdict's \"message\" is safe for the contestant. Its \"detail\" is for the jury.\n",
        "0 the input ended between requests, 1 it ended within one, 2 usage or a\n"
        "line that is not a request, 3 the system failed."},
};

#define ON(command) (1U << (command))
#define SOLVERS (ON(SOLVE) | ON(SHOW) | ON(VERIFY))
#define READERS (SOLVERS | ON(VALIDATE))
#define TEXT_READERS (SOLVERS | ON(CHECK) | ON(BENCH) | ON(WORKER))
#define SUITE_USERS (ON(GEN) | ON(STRESS) | ON(PACKAGE))
#define EVERY (~0U)
#define INTO(kind_, field_) .kind = VALUE_##kind_, .field = offsetof(Options, field_)

const Option option_specs[] = {
    {"all", 0, ON(SHOW), NULL, "also draw the best place of each of the 19 orientations", INTO(NONE, all)},
    {"grid", 0, ON(SHOW), "K", "draw only grid K of each file, counting from 1",
        INTO(INTEGER, grid), 1, INT64_MAX},
    {"update", 0, ON(VERIFY), NULL, "write each answer file that is missing or wrong", INTO(NONE, update)},
    {"protocol", 0, ON(VALIDATE), "plain|testlib|kattis", "act as a judge's validator, on standard input",
        INTO(CHOICE, protocol)},
    {"protocol", 0, ON(CHECK), "testlib|kattis|cms", "which judge runs it",
        INTO(CHOICE, protocol), .first_choice = PROTOCOL_TESTLIB},
    {"protocol", 0, ON(WORKER), "testlib|kattis", "the rules of check and compare (testlib)",
        INTO(CHOICE, protocol), .first_choice = PROTOCOL_TESTLIB},
    {"testset", 0, ON(VALIDATE) | ON(CHECK), "T", NULL, .kind = VALUE_IGNORED},
    {"group", 0, ON(VALIDATE) | ON(CHECK), "G", NULL, .kind = VALUE_IGNORED},
    {"judge", 0, ON(PACKAGE), "kattis|dmoj", "whose format to write", INTO(CHOICE, judge)},
    {"sides", 0, ON(VALIDATE) | ON(STRESS) | ON(PACKAGE) | ON(WORKER), "A..B", "the limits of rows and columns (4..500)",
        INTO(BOUNDS, limits.sides), 1},
    {"cells", 0, ON(VALIDATE) | ON(STRESS) | ON(PACKAGE) | ON(WORKER), "A..B", "the limits of a cell (1..1000)",
        INTO(BOUNDS, limits.cells), INT32_MIN},
    {"crlf", 0, ON(VALIDATE) | ON(WORKER), NULL, "lines must end in CRLF, not LF", INTO(NONE, crlf)},

    {"rows", 0, ON(GEN), "R", "the height of each grid", INTO(INTEGER, rows), 1, TETRO_MAX_ROWS},
    {"cols", 0, ON(GEN), "C", "the width of each grid", INTO(INTEGER, cols), 1, TETRO_MAX_COLS},
    {"count", 0, ON(GEN), "T", "how many grids (1)", INTO(INTEGER, count), 1, INT64_MAX},
    {"min", 0, ON(GEN), "A", "the least cell (1)", INTO(INTEGER, min), INT32_MIN, INT32_MAX},
    {"max", 0, ON(GEN), "B", "the greatest cell (1000)", INTO(INTEGER, max), INT32_MIN, INT32_MAX},
    {"family", 0, ON(GEN), "F", "the kind of grid, from the list below (uniform)", INTO(FAMILY, family)},
    {"npy", 0, ON(GEN), NULL, "write a NumPy array, not text", INTO(NONE, npy)},
    {"suite", 0, ON(GEN), "DIR", "write a judge's test set, as NAME.in and NAME.ans", INTO(PATH, suite)},
    {"sides", 0, ON(GEN), "A..B", "the suite's limits of rows and columns (4..500)", INTO(BOUNDS, limits.sides), 1},
    {"cells", 0, ON(GEN), "A..B", "the suite's limits of a cell (1..1000)", INTO(BOUNDS, limits.cells), INT32_MIN},
    {"seed", 0, SUITE_USERS, "S", "the seed of the random cells (1)", INTO(SEED, seed)},

    {"rounds", 0, ON(STRESS), "N", "small random grids to try after the suite (1000)",
        INTO(INTEGER, rounds), 0, INT64_MAX},
    {"time-limit", 0, ON(STRESS), "SECONDS", "the time allowed for one run (10)", INTO(SECONDS, time_limit), 0, 86400},
    {"save", 0, ON(STRESS), "FILE", "write the failing grid there, and its .ans beside it", INTO(PATH, save)},

    {"seconds", 0, ON(BENCH), "N", "how long to measure (10)", INTO(SECONDS, seconds), 0, 86400},
    {"label", 0, ON(BENCH), "NAME", "what to call this run (its CPU and architecture)", INTO(TEXT, label)},
    {"from", 0, ON(BENCH), "FILE", "show a saved run, and measure nothing", INTO(PATH, from)},
    {"compare", 0, ON(BENCH), "FILE", "compare with a saved run; give it up to five times",
        INTO(PATHS, compare)},

    {"format", 0, ON(SOLVE), "plain|jsonl|csv",
        "the sums alone, or with their places as JSON or CSV", INTO(CHOICE, format)},
    {"format", 0, ON(BENCH), "plain|jsonl|markdown|svg",
        "a table, a run to save, a table to paste, or a chart;\n"
        "-o NAME.jsonl, NAME.md or NAME.svg also chooses it", INTO(CHOICE, format)},
    {"format", 0, ON(VERIFY) | ON(VALIDATE) | ON(STRESS), "plain|jsonl",
        "plain text, or one JSON object a line", INTO(CHOICE, format)},
    {"output", 'o', READERS | ON(GEN) | ON(BENCH), "FILE", "write the results to FILE, atomically", INTO(PATH, output)},
    {"keep-going", 'k', ON(SOLVE) | ON(SHOW) | ON(WORKER), NULL,
        "after a bad grid, print an error record and go on", INTO(NONE, keep_going)},
    {"keep-going", 'k', ON(VERIFY) | ON(VALIDATE), NULL, NULL, INTO(NONE, keep_going)},
    {"layout", 0, TEXT_READERS, "rows|tokens|bare|blocks",
        "rows: a line \"ROWS COLS\", then the rows (the default)\n"
        "tokens: the same numbers, with line breaks anywhere\n"
        "bare: each file is one table, with no header\n"
        "blocks: grids with no headers, parted by blank lines", INTO(CHOICE, solver.layout)},
    {"skip-lines", 0, TEXT_READERS, "N", "with bare: drop N lines of titles or headings",
        INTO(INTEGER, skip_lines), 0, UINT32_MAX},
    {"skip-cols", 0, TEXT_READERS, "N", "with bare: drop N columns of labels",
        INTO(INTEGER, skip_cols), 0, UINT32_MAX},
    {"all-cells", 0, TEXT_READERS, NULL, "with bare: what looks like labels or totals is cells",
        INTO(NONE, all_cells)},
    {"threads", 'j', ON(STRESS), "N", "N runs at once; 0, the default, is one for each CPU",
        INTO(INTEGER, threads), 0, INT32_MAX},
    {"threads", 'j', EVERY & ~ON(STRESS), "N", "at most N threads; 0, the default, uses every CPU",
        INTO(INTEGER, threads), 0, INT32_MAX},
    {"isa", 0, EVERY, "NAME", "the instruction set: auto, scalar, sse4, avx2, avx512 or neon (TETRO_ISA, or else auto)",
        INTO(ISA, solver.isa)},
    {"engine", 0, SOLVERS | ON(CHECK), "simd|transform|dfs", "transform and dfs are slow, plain methods to check with",
        INTO(CHOICE, solver.engine)},
    {"stats", 0, READERS, NULL, "print totals and throughput on standard error", INTO(NONE, stats)},
    {"quiet", 'q', EVERY, NULL, "print no notes or progress, only warnings and errors", INTO(NONE, quiet)},
    {"help", 'h', EVERY, NULL, "print this help", INTO(NONE, help)},
    {"version", 'V', EVERY, NULL, "print the version and the instruction sets", INTO(NONE, version)},
    {0},
};
// clang-format on

_Static_assert(COUNT_OF(option_specs) <= 64, "Options.given has a bit for each entry");

const Options default_options = {.solver = TETRO_OPTIONS_INIT,
                                 .seconds = 10,
                                 .limits = {.sides = {4, 500}, .cells = {1, 1000}},
                                 .count = 1,
                                 .min = 1,
                                 .max = 1000,
                                 .seed = 1,
                                 .rounds = 1000,
                                 .time_limit = 10};
