/* Prints what --help and --version ask for. */
#include "tool/cli/spec.h"
#include "tool/commands/commands.h"
#include "tool/io/output.h"
#include "tool/io/words.h"

#include <string.h>

enum { SCREEN_WIDTH = 80, OPTION_WIDTH = 21, FAMILY_WIDTH = 12 };

/* Prints `name` in a column of `width`, and beside it `text`, wrapped to the screen. */
static void print_entry(Output *output, int width, const char *name, const char *text) {
    const size_t room = (size_t)(SCREEN_WIDTH - width - 3);
    if (strlen(name) > (size_t)width) {
        output_printf(output, "  %s\n", name);
        name = "";
    }
    for (const char *line = text; *line; name = "") {
        size_t length = strcspn(line, "\n");
        if (length > room) {
            for (length = room; line[length] != ' '; length--) {
            }
        }
        output_printf(output, "  %-*s %.*s\n", width, name, (int)length, line);
        line += length + (line[length] != '\0');
    }
}

static void print_option(Output *output, const Option *option) {
    Words name = option->letter ? words_of("-%c,", option->letter) : (Words){""};
    add_to_list(&name, " ", words_of("--%s", option->name).text);
    add_to_list(&name, " ", option->value ? option->value : "");
    print_entry(output, OPTION_WIDTH, name.text, option->help);
}

static void print_overview(Output *output) {
    output_text(output, "tetro finds the best tetromino placement in grids.\n\n"
                        "usage: tetro COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:\n");
    for (size_t index = 0; index < COMMAND_COUNT; index++) {
        output_printf(output, "  %-9s %s\n", commands[index].name, commands[index].summary);
    }
    output_text(output,
                "\nExample:\n"
                "  tetro gen --rows 4 --cols 6 -o grid.txt\n"
                "  tetro solve grid.txt\n"
                "  tetro show grid.txt\n\n"
                "For a command's options, run \"tetro COMMAND --help\" or \"man tetro\".\n");
}

static void print_command(Output *output, CommandId id) {
    output_printf(output, "usage: %s\n", commands[id].help);
    for (const Option *option = option_specs; option->name; option++) {
        if (option->help && takes_option(id, option)) {
            print_option(output, option);
        }
    }
    if (id == GEN) {
        output_text(output, "\nFamilies:\n");
        for (size_t family = 0; family < FAMILY_COUNT; family++) {
            print_entry(output, FAMILY_WIDTH, family_names[family], family_summaries[family]);
        }
    }
    output_printf(output, "\nExit: %s\n", commands[id].exit_codes);
}

static void print_version(Output *output, tetro_isa asked) {
    output_printf(output, "tetro %s\ninstruction set: %s\navailable:", tetro_version(),
                  tetro_isa_name(asked == TETRO_ISA_AUTO ? tetro_solver_isa(NULL) : asked));
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        if (tetro_isa_available(isa)) {
            output_printf(output, " %s", tetro_isa_name(isa));
        }
    }
    output_text(output, "\n");
}

int help_command(const Options *options) {
    static Output output; /* too large for a small stack */
    output_open(&output, NULL);
    if (!options->help) {
        print_version(&output, (tetro_isa)options->solver.isa);
    } else if (options->command_named) {
        print_command(&output, options->command);
    } else {
        print_overview(&output);
    }
    return output_close(&output, true);
}
