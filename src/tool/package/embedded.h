/* The files of src/tool/package/files, which embed.sh builds into the tool. */
#ifndef TOOL_PACKAGE_EMBEDDED_H
#define TOOL_PACKAGE_EMBEDDED_H

typedef struct {
    const char *name;
    const char *text;
} EmbeddedFile;

/* It ends with one that has no name. */
extern const EmbeddedFile embedded_files[];

#endif
