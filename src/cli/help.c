#include "cli/commands.h"
#include "cli/output.h"
#include "simd/routines.h"

#define FORMAT "  --format plain|jsonl  plain text, or one JSON object a line\n"
#define OUTPUT "  -o, --output FILE     write there, atomically\n"
#define ISA "  --isa NAME            auto, scalar, sse4, avx2, avx512 or neon; also TETRO_ISA\n"
#define REPORTING                                                                                  \
    "  --stats               totals and throughput on standard error\n"                            \
    "  -q, --quiet           no notes and no progress bar\n"
#define SOLVING                                                                                    \
    "  --layout rows         a line \"ROWS COLS\", then one row a line (the default)\n"            \
    "  --layout tokens       the same numbers, with line breaks anywhere\n"                        \
    "  --layout bare         each file is one grid with no header\n"                               \
    "  --skip-lines N        with bare: drop the first N lines, and guess no headings\n"           \
    "  --skip-cols N         with bare: drop each row's first N cells, and guess no labels\n"      \
    "  -j, --threads N       0, the default: one for small input, else all CPUs\n" ISA             \
    "  --engine NAME         simd, or the plain reference methods transform and dfs\n"
#define KEEP_GOING "  -k, --keep-going      a bad grid gives an error record, and the run goes on\n"
#define PATHS "No PATH, or -, is standard input. A directory stands for the *.in files below it.\n"
#define SOLVE_HELP                                                                                 \
    "Prints the largest sum that one tetromino covers, for each grid of text or .npy.\n" PATHS     \
    "\n" FORMAT OUTPUT KEEP_GOING SOLVING REPORTING
#define EXIT_CODES "\nExit: 0 all is well, 1 bad data, 2 usage, 3 the system failed.\n"

static const char overview[] =
    "usage: tetro [solve] [OPTION...] [PATH...]\n"
    "       tetro COMMAND [OPTION...] [ARGUMENT...]\n\n" SOLVE_HELP
    "  -h, --help            this text; after a command, that command's\n"
    "  -V, --version         the version, and the instruction sets in use and available\n"
    "\nCommands:\n"
    "  solve                 one answer a grid (the default)\n"
    "  show                  draw each grid with its winning piece\n"
    "  verify                compare answers with NAME.ans files, or write those\n"
    "  validate              check judge tests byte for byte\n"
    "  check                 judge a contestant's output, for testlib, Kattis or CMS\n"
    "  gen                   write seeded grids, or a judge's whole test set\n"
    "  bench                 measure this machine\n" EXIT_CODES;

static const char *const command_help[COMMAND_COUNT] = {
    [SOLVE] = "usage: tetro solve [OPTION...] [PATH...]\n\n" SOLVE_HELP EXIT_CODES,
    [SHOW] = "usage: tetro show [OPTION...] [PATH...]\n\n"
             "Draws each grid with its winning piece marked, cropped round it when large.\n"
             "Colour is used on a terminal, unless NO_COLOR is set.\n" PATHS "\n"
             "  --all                 also each of the 19 orientations, with its own best\n" OUTPUT
                 KEEP_GOING SOLVING REPORTING EXIT_CODES,
    [VERIFY] = "usage: tetro verify [OPTION...] PATH...\n\n"
               "Compares the answers for NAME.in with NAME.ans, else NAME.out, else with those\n"
               "recorded in the input. A missing answer is a failure.\n"
               "A directory stands for the *.in files below it.\n\n"
               "  --update              write each NAME.ans instead, atomically\n" FORMAT OUTPUT
                   SOLVING REPORTING EXIT_CODES,
    [VALIDATE] =
        "usage: tetro validate [OPTION...] [PATH...]\n\n"
        "Checks that each file is one grid within the limits, with single spaces, a final\n"
        "newline and nothing else.\n" PATHS "\n"
        "  --sides A..B          the limits of rows and columns (4..500)\n"
        "  --cells A..B          the limits of a cell (1..1000)\n"
        "  --crlf                lines must end in CRLF, not LF\n"
        "  --protocol testlib    read standard input; exit 0 if valid, else 3\n"
        "  --protocol kattis     read standard input; exit 42 if valid, else 43\n" FORMAT OUTPUT ISA
            REPORTING EXIT_CODES,
    [CHECK] = "usage: tetro check --protocol testlib INPUT OUTPUT ANSWER [REPORT [-appes]]\n"
              "       tetro check --protocol kattis INPUT ANSWER FEEDBACK_DIR [ARG...] < OUTPUT\n"
              "       tetro check --protocol cms INPUT ANSWER OUTPUT\n\n"
              "Judges a contestant's OUTPUT. It solves INPUT itself, so a wrong ANSWER is the\n"
              "jury's fault. Options go before the paths.\n\n" SOLVING
              "\nExit: testlib 0 accepted, 1 wrong, 2 wrong format; kattis 42 accepted, 43 wrong;\n"
              "cms 0, with the score on standard output. 3 is always the jury's fault.\n",
    [GEN] = "usage: tetro gen --rows R --cols C [OPTION...]\n"
            "       tetro gen --suite DIR [--seed S]\n\n"
            "Writes grids. The same arguments give the same bytes, everywhere and always.\n\n"
            "  --count T             how many grids (1)\n"
            "  --min A, --max B      the range of a cell (1 to 1000)\n"
            "  --seed S              (1)\n"
            "  --family F            one of those below (uniform)\n"
            "  --npy                 as a NumPy array, not text\n" OUTPUT
            "  --suite DIR           a judge's test set, as NAME.in and NAME.ans\n"
            "\nFamilies:\n",
    [BENCH] =
        "usage: tetro bench [OPTION...]\n\n"
        "Measures the kernel, the scanner and both together, for each instruction set that\n"
        "this CPU runs. It takes about ten seconds, and checks every result.\n\n" FORMAT OUTPUT
        "  --isa NAME            measure only this one\n"
        "  -j, --threads N       the most threads to measure (all CPUs)\n" EXIT_CODES,
};

int help_command(const Options *options) {
    Output output;
    output_open(&output, NULL);
    output_text(&output, options->command_named ? command_help[options->command] : overview);
    for (size_t family = 0; options->command == GEN && family < FAMILY_COUNT; family++) {
        output_printf(&output, "  %-12s %s\n", family_names[family], family_summaries[family]);
    }
    return output_close(&output, true);
}

int version_command(const Options *options) {
    Output output;
    output_open(&output, NULL);
    output_printf(&output, "tetro %s\ninstruction set: %s\navailable:", tetro_version(),
                  tetro_isa_name(routines_for((tetro_isa)options->solver.isa)->isa));
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        if (tetro_isa_available(isa)) {
            output_printf(&output, " %s", tetro_isa_name(isa));
        }
    }
    output_text(&output, "\n");
    return output_close(&output, true);
}
