#include "tool/commands/commands.h"
#include "tool/gen/generator.h"
#include "tool/io/output.h"
#include "tool/table.h"

#include <stdio.h>
#include <string.h>

/* `text` may have several lines. */
static void print_entry(Output *output, const char *name, const char *text) {
    enum { NAME_WIDTH = 21 };
    if (strlen(name) > NAME_WIDTH) {
        output_printf(output, "  %s\n", name);
        name = "";
    }
    for (const char *line = text; *line; name = "") {
        const size_t length = strcspn(line, "\n");
        output_printf(output, "  %-*s %.*s\n", NAME_WIDTH, name, (int)length, line);
        line += length + (line[length] != '\0');
    }
}

static void print_option(Output *output, const Option *option) {
    char name[64];
    const int start = option->letter ? snprintf(name, sizeof name, "-%c, ", option->letter) : 0;
    snprintf(name + start, sizeof name - (size_t)start, "--%s%s%s", option->name,
             option->value ? " " : "", option->value ? option->value : "");
    print_entry(output, name, option->help);
}

static void print_overview(Output *output) {
    output_text(output, "tetro finds the best tetromino placement in grids.\n\n"
                        "usage: tetro COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:\n");
    for (size_t index = 0; index < COMMAND_COUNT; index++) {
        output_printf(output, "  %-9s %s\n", commands[index].name, commands[index].summary);
    }
    output_text(output, "\nExample:\n"
                        "  tetro gen --rows 4 --cols 6 -o grid.txt\n"
                        "  tetro solve grid.txt\n"
                        "  tetro show grid.txt\n\n"
                        "Each command has its own --help, and \"man tetro\" has them all. "
                        "This is the default's.\n\n");
}

int help_command(const Options *options) {
    const Command *const command = &commands[options->command];
    Output output;
    output_open(&output, NULL);
    if (!options->command_named) {
        print_overview(&output);
    }
    output_printf(&output, "usage: %s\n", command->help);
    for (const Option *option = option_table; option->name; option++) {
        if (option->help && takes_option(options->command, option)) {
            print_option(&output, option);
        }
    }
    if (options->command == GEN) {
        output_text(&output, "\nFamilies:\n");
        for (size_t family = 0; family < FAMILY_COUNT; family++) {
            output_printf(&output, "  %-12s %s\n", family_names[family], family_summaries[family]);
        }
    }
    output_printf(&output, "\nExit: %s\n", command->exit_codes);
    return output_close(&output, true);
}

int version_command(const Options *options) {
    const tetro_isa asked = (tetro_isa)options->solver.isa;
    Output output;
    output_open(&output, NULL);
    output_printf(&output, "tetro %s\ninstruction set: %s\navailable:", tetro_version(),
                  tetro_isa_name(asked == TETRO_ISA_AUTO ? tetro_solver_isa(NULL) : asked));
    for (tetro_isa isa = TETRO_ISA_SCALAR; tetro_isa_name(isa); isa++) {
        if (tetro_isa_available(isa)) {
            output_printf(&output, " %s", tetro_isa_name(isa));
        }
    }
    output_text(&output, "\n");
    return output_close(&output, true);
}
