/* The files of src/tool/testing/package, which embed.sh builds into the tool. */
#ifndef TOOL_TESTING_EMBEDDED_H
#define TOOL_TESTING_EMBEDDED_H

typedef struct {
    const char *name;
    const char *text;
} EmbeddedFile;

/* It ends with one that has no name. */
extern const EmbeddedFile embedded_files[];

#endif
