/* Summarises a program's output as it arrives, and gives the run its verdict. */
#include "tool/stress/program_run.h"

#include "lib/core/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static void extend_word(PrintedWord *word, char byte) {
    if (word->size < sizeof word->text - 1) {
        word->text[word->size++] = byte;
    }
}

void printed_append(Printed *printed, const char *bytes, size_t size) {
    printed->total += size;
    for (size_t i = 0; i < size; i++) {
        const bool in_word = !isspace((uint8_t)bytes[i]);
        if (in_word && !printed->in_word) {
            printed->words = MIN(printed->words + 1, 2);
            printed->last_word = (PrintedWord){0};
        }
        printed->in_word = in_word;
        if (in_word) {
            extend_word(&printed->last_word, bytes[i]);
        }
        if (in_word && printed->words == 1) {
            extend_word(&printed->first_word, bytes[i]);
        }
        if (printed->words > 0 && printed->start_size < sizeof printed->start - 1) {
            printed->start[printed->start_size++] = (char)(bytes[i] ? bytes[i] : '\xFF');
        }
    }
}

void printed_trim(Printed *printed, size_t most) {
    size_t size = MIN(printed->start_size, most);
    while (size > 0 && isspace((uint8_t)printed->start[size - 1])) {
        size--;
    }
    printed->start[size] = '\0';
    printed->start_size = size;
}

/* As in Kattis's own comparison of C strings, a NUL ends the word. */
bool text_is_sum(const char *text, int64_t sum) {
    char plain[INTEGER_TEXT_MAX + 1];
    *format_integer(plain, sum) = '\0';
    return strcmp(plain, text) == 0;
}

bool word_ends_in_sum(const PrintedWord *word, int64_t sum) {
    const char *number = word->text;
    for (const char *at = word->text; *at; at++) {
        number = strchr(":=>", *at) ? at + 1 : number;
    }
    return word->size < sizeof word->text - 1 && text_is_sum(number, sum);
}

bool printed_is_more_than_a_sum(const Printed *printed) {
    return printed->words > 1 || printed->first_word.size == sizeof printed->first_word.text - 1;
}

/* An answer with many blanks round it is still right, so such output has a generous limit. Output
 * that is already wrong has a lower one, which still leaves room for debug lines before a crash. */
bool printed_is_endless(const Printed *printed) {
    enum { MOST_BYTES = 64 << 20, MOST_WRONG_BYTES = 256 << 10 };
    const uint64_t most = printed_is_more_than_a_sum(printed) ? MOST_WRONG_BYTES : MOST_BYTES;
    return printed->total > most;
}

void judge_run(ProgramRun *run, int status) {
    run->endless |= printed_is_endless(&run->output);
    if (run->endless || run->out_of_time) {
        run->verdict = run->endless ? VERDICT_WRONG : VERDICT_TIMEOUT;
    } else if (WIFSIGNALED(status) || WEXITSTATUS(status) != 0) {
        run->verdict = VERDICT_CRASH;
        run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        run->exit_code = WIFSIGNALED(status) ? 0 : WEXITSTATUS(status);
    } else {
        const char *const word = run->output.first_word.text;
        run->answer = strtoll(word, NULL, 10);
        run->answered = run->output.words == 1 && text_is_sum(word, run->answer);
        run->verdict = run->answered && run->answer == run->best.sum ? VERDICT_OK : VERDICT_WRONG;
    }
}
