/* Tells tests and answers from other files, such as a README or a program, by how they start. */
#ifndef TOOL_FOLDERS_FILE_START_H
#define TOOL_FOLDERS_FILE_START_H

typedef enum {
    START_UNREADABLE,
    START_BLANK,     /* the file is empty, or holds only blanks */
    START_NUMBER,    /* after any byte-order mark and blanks */
    START_LABEL,     /* "#1", "Case #1" or "Case 1" */
    START_COMMENTED, /* comment lines, and then a number or a label */
    START_BINARY,    /* compressed data, or a .npy array */
    START_OTHER,
} FileStart;

/* For a regular file. It leaves the descriptor's position alone. */
FileStart start_of_file(int fd);

#endif
