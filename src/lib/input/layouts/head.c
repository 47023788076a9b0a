#include "lib/input/layouts/head.h"

#include "lib/input/lines/lexer.h"

#include <string.h>

enum { LINE_WEIGHT = 256 };

typedef struct {
    size_t offset; /* in the copied text, or in the chunk */
    size_t size;
    uint64_t number;
} HeadLine;

static HeadLine *line_at(const Head *head, size_t index) {
    return (HeadLine *)head->memory->lines.data + index;
}

Span head_text(const Head *head, size_t index) {
    const uint8_t *const text = index < head->kept ? head->memory->text.data : head->chunk;
    const HeadLine *const line = line_at(head, index);
    return (Span){text + line->offset, text + line->offset + line->size};
}

uint64_t head_number(const Head *head, size_t index) {
    return line_at(head, index)->number;
}

size_t head_weight(const Head *head, size_t first) {
    size_t weight = 0;
    for (size_t index = first; index < head->count; index++) {
        weight += line_at(head, index)->size + LINE_WEIGHT;
    }
    return weight;
}

bool head_add(Head *head, Span line, uint64_t number) {
    if (!buffer_reserve(&head->memory->lines, (head->count + 1) * sizeof(HeadLine))) {
        return false;
    }
    *line_at(head, head->count++) =
        (HeadLine){(size_t)(line.start - head->chunk), span_size(line), number};
    head->weight += span_size(line) + LINE_WEIGHT;
    return true;
}

static bool append_text(Head *head, Span text) {
    if (!buffer_reserve(&head->memory->text, head->kept_size + span_size(text) + 1)) {
        return false;
    }
    memcpy((uint8_t *)head->memory->text.data + head->kept_size, text.start, span_size(text));
    head->kept_size += span_size(text);
    return true;
}

bool head_keep(Head *head) {
    for (; head->kept < head->count; head->kept++) {
        const size_t offset = head->kept_size;
        if (!append_text(head, head_text(head, head->kept))) {
            return false;
        }
        ((uint8_t *)head->memory->text.data)[head->kept_size++] = '\n';
        line_at(head, head->kept)->offset = offset;
    }
    return true;
}

bool head_join(Head *head, size_t first, Span *rest) {
    if (!head_keep(head) || !append_text(head, *rest)) {
        return false;
    }
    const uint8_t *const text = head->memory->text.data;
    *rest = (Span){head_text(head, first).start, text + head->kept_size};
    return true;
}

void head_drop_comments(Head *head, size_t end) {
    const Head old = *head;
    *head = (Head){.memory = old.memory, .chunk = old.chunk};
    for (size_t index = 0; index < old.count; index++) {
        const Span text = head_text(&old, index);
        HeadLine line = *line_at(&old, index);
        if (index < end && is_blank_or_comment(text)) {
            continue;
        }
        if (index < old.kept) {
            line.offset = head->kept_size;
            memmove((uint8_t *)head->memory->text.data + line.offset, text.start, line.size + 1);
            head->kept_size += line.size + 1;
            head->kept++;
        }
        *line_at(head, head->count++) = line;
    }
    head->weight = head_weight(head, 0);
}
