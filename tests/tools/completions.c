/* Usage: completions bash|zsh|fish
 * Writes that shell's completions from the tool's list of options. The results are kept in
 * share/completions, so that a cross build can install them; `make completions` renews them. */
#include "tool/cli/spec.h"
#include "tool/gen/generator.h"

#include <stdio.h>
#include <string.h>

#define ORIGIN "# Written by `make completions`, from src/tool/cli/spec.c.\n"

static bool is_offered(const Option *option, CommandId command) {
    return option->help && takes_option(command, option);
}

static bool takes_path(const Option *option) {
    return option->kind == VALUE_PATH || option->kind == VALUE_PATHS;
}

static bool has_choices(const Option *option) {
    return option->kind == VALUE_CHOICE || option->kind == VALUE_FAMILY ||
           option->kind == VALUE_ISA;
}

/* Prints the values that an option takes, with spaces between them. */
static void print_choices(const Option *option) {
    if (option->kind == VALUE_CHOICE) {
        for (const char *at = option->value; *at; at++) {
            putchar(*at == '|' ? ' ' : *at);
        }
    } else if (option->kind == VALUE_FAMILY) {
        for (size_t family = 0; family < FAMILY_COUNT; family++) {
            printf("%s%s", family > 0 ? " " : "", family_names[family]);
        }
    } else {
        for (tetro_isa isa = TETRO_ISA_AUTO; tetro_isa_name(isa); isa++) {
            printf("%s%s", isa > TETRO_ISA_AUTO ? " " : "", tetro_isa_name(isa));
        }
    }
}

/* Prints an option's help or a command's summary, escaped for use between single quotes. A text of
 * several lines is too long for a menu, so the name is printed in its place. */
static void print_description(const char *text, const char *name) {
    for (const char *at = strchr(text, '\n') ? name : text; *at; at++) {
        if (*at == '\'') {
            printf("'\\''");
        } else {
            putchar(*at);
        }
    }
}

/* Prints the names of the commands whose bits are set. */
static void print_commands(uint32_t bits, const char *joint) {
    const char *before = "";
    for (CommandId command = 0; command < COMMAND_COUNT; command++) {
        if (bits >> command & 1) {
            printf("%s%s", before, commands[command].name);
            before = joint;
        }
    }
}

/* The script works from bash 3.2 on, with or without the bash-completion package. */
static void write_bash(void) {
    printf(ORIGIN "\n_tetro() {\n"
                  "    local word=$2 before=$3 command=${COMP_WORDS[1]} words commands='");
    print_commands(UINT32_MAX, " ");
    printf("'\n"
           "    [[ \" $commands \" = *\" $command \"* ]] || command=solve\n"
           "    [[ \" ${COMP_WORDS[*]:0:COMP_CWORD} \" != *' -- '* ]] || return 0\n"
           "    # Bash splits --name=value into three words.\n"
           "    [ \"$before\" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    case $command:$before:$word in\n");
    for (CommandId command = 0; command < COMMAND_COUNT; command++) {
        for (const Option *option = option_specs; option->name; option++) {
            if (is_offered(option, command) && has_choices(option)) {
                printf("    %s:--%s:*) words='", commands[command].name, option->name);
                print_choices(option);
                printf("' ;;\n");
            }
        }
        printf("    %s:*:-*) words='", commands[command].name);
        for (const Option *option = option_specs; option->name; option++) {
            if (is_offered(option, command)) {
                printf(" --%s", option->name);
            }
        }
        printf("' ;;\n");
    }
    printf("    *) [ \"$COMP_CWORD\" = 1 ] || [ \"$before\" = help ] || return 0\n"
           "        words=$commands ;;\n"
           "    esac\n"
           "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
           "}\n\n"
           "# With no reply, bash offers files.\n"
           "complete -o bashdefault -o default -F _tetro tetro\n");
}

static void write_zsh_option(const Option *option) {
    printf("[[ $command = (");
    print_commands(option->commands, "|");
    printf(") ]] && flags+=(");
    if (option->letter) {
        printf("{-%c%s,--%s%s}'[", option->letter, option->value ? "+" : "", option->name,
               option->value ? "=" : "");
    } else {
        printf("'--%s%s[", option->name, option->value ? "=" : "");
    }
    print_description(option->help, option->name);
    printf("]");
    if (has_choices(option)) {
        printf(":%s:(", option->name);
        print_choices(option);
        printf(")");
    } else if (option->value) {
        printf(":%s:%s", option->value, takes_path(option) ? "_files" : " ");
    }
    printf("')\n");
}

static void write_zsh(void) {
    printf("#compdef tetro\n" ORIGIN "\nlocal command=solve\nlocal -a flags names\nnames=(\n");
    for (CommandId command = 0; command < COMMAND_COUNT; command++) {
        printf("    '%s:", commands[command].name);
        print_description(commands[command].summary, commands[command].name);
        printf("'\n");
    }
    printf(")\n\n"
           "if [[ $PREFIX != -* && ( $CURRENT = 2 || $words[2] = help ) ]]; then\n"
           "    _describe command names || _files\n"
           "    return\n"
           "fi\n"
           "if [[ -n ${(M)names:#$words[2]:*} ]]; then\n"
           "    command=$words[2]\n"
           "    shift words\n"
           "    (( CURRENT-- ))\n"
           "fi\n\n");
    for (const Option *option = option_specs; option->name; option++) {
        if (option->help) {
            write_zsh_option(option);
        }
    }
    printf("\n_arguments -s -S $flags '*:file:_files'\n");
}

static void write_fish_option(const Option *option) {
    printf("complete -c tetro -n '__tetro_runs ");
    print_commands(option->commands, " ");
    printf("' -l %s", option->name);
    if (option->letter) {
        printf(" -s %c", option->letter);
    }
    if (option->value) {
        printf(takes_path(option) ? " -r" : " -x");
    }
    if (has_choices(option)) {
        printf(" -a '");
        print_choices(option);
        printf("'");
    }
    printf(" -d '");
    print_description(option->help, option->name);
    printf("'\n");
}

static void write_fish(void) {
    printf(ORIGIN "\nfunction __tetro_runs\n"
                  "    set -l name (commandline -opc)[2]\n"
                  "    contains -- \"$name\" ");
    print_commands(UINT32_MAX, " ");
    printf("; or set name solve\n"
           "    contains -- $name $argv\n"
           "end\n\n"
           "function __tetro_wants_command\n"
           "    set -l arguments (commandline -opc)[2..]\n"
           "    contains -- \"$arguments\" '' help\n"
           "end\n\n");
    for (CommandId command = 0; command < COMMAND_COUNT; command++) {
        printf("complete -c tetro -n __tetro_wants_command -a %s -d '", commands[command].name);
        print_description(commands[command].summary, commands[command].name);
        printf("'\n");
    }
    for (const Option *option = option_specs; option->name; option++) {
        if (option->help) {
            write_fish_option(option);
        }
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } shells[] = {{"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t index = 0; argc == 2 && index < COUNT_OF(shells); index++) {
        if (strcmp(argv[1], shells[index].name) == 0) {
            shells[index].print();
            return fflush(stdout) != 0;
        }
    }
    fputs("usage: completions bash|zsh|fish\n", stderr);
    return 2;
}
