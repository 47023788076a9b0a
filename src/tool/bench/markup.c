/* Escapes text for a terminal, Markdown or XML. */
#include "tool/bench/report.h"

#include <ctype.h>

/* An underscore inside a word, as in x86_64, means nothing to Markdown. */
static bool is_markdown_mark(const char *text, const char *at) {
    if (*at == '_') {
        return at == text || !isalnum((uint8_t)at[-1]) || !isalnum((uint8_t)at[1]);
    }
    const bool would_start_link =
        strncmp(at, "://", 3) == 0 || (at - text >= 3 && strncmp(at - 3, "www.", 4) == 0);
    return would_start_link || strchr("\\`*[]|~$", *at);
}

/* XML has no way to write U+FFFE and U+FFFF. */
static bool is_barred_from_xml(const char *at) {
    return strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0;
}

void print_as_text(Output *output, Markup markup, const char *text) {
    const Description printable = describe_path(text);
    if (markup == AS_PLAIN_TEXT) {
        output_text(output, printable.text);
        return;
    }
    for (const char *at = printable.text; *at; at++) {
        if (*at == '&') {
            output_text(output, "&amp;");
        } else if (*at == '<' || *at == '>') {
            output_text(output, *at == '<' ? "&lt;" : "&gt;");
        } else if (markup == AS_MARKDOWN && is_markdown_mark(printable.text, at)) {
            output_printf(output, "\\%c", *at);
        } else if (is_barred_from_xml(at)) {
            output_text(output, "&#xFFFD;");
            at += 2;
        } else {
            output_bytes(output, at, 1);
        }
    }
}

/* wcwidth would need a locale, so this goes by each character's first byte. From U+3000 up, which
 * covers Chinese, Japanese, Korean and emoji, most characters take two columns. */
size_t text_width(const char *text) {
    const Description printable = describe_path(text);
    size_t width = 0;
    for (const uint8_t *at = (const uint8_t *)printable.text; *at; at++) {
        const bool starts_character = (*at & 0xC0) != 0x80;
        width += *at >= 0xE3 ? 2 : starts_character;
    }
    return width;
}
